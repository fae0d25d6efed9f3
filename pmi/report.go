package pmi

import (
	"encoding/base64"
	"errors"
)

// Report hands gompi's launcher a record of package diag. There is no reply.
func (c *Client) Report(record []byte) error {
	p, err := c.ours()
	if err != nil {
		return err
	}
	request := "cmd=report record=" + base64.RawStdEncoding.EncodeToString(record)
	if len(request) > maxLine {
		return errors.New("the report is too long for the launcher")
	}
	return p.send(request)
}

func (s *Session) report(request message) error {
	record, err := base64.RawStdEncoding.DecodeString(request.field("record"))
	if err != nil {
		return errors.New("sent the launcher a damaged report")
	}
	s.handler.Report(record)
	return nil
}
