// Package request is what all nonblocking operations have in common. Transfers, schedules and the
// like embed a Request, so the wait and test calls work on any of them.
//
// It is internal to gompi, and may change in any release.
package request
