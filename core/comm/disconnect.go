package comm

// Disconnect completes the communication on c, which must all be matched, and frees c. It returns
// when every member has called it, and costs one barrier. If a member has failed, it just frees c.
func (c *Comm) Disconnect() error {
	messages := c.Registry.P2P
	c.Detach()
	messages.Settle(c.Context) // our sends
	if err := c.Team.Barrier(); err != nil && c.Err() == nil {
		return err
	}
	messages.Settle(c.Context) // the receives of theirs
	c.Free()
	return nil
}
