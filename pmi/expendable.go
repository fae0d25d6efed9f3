package pmi

// DeclareExpendable tells gompi's launcher to let the job go on if this rank fails before Finalize. There
// is no reply. Other launchers have a flag for that instead.
func (c *Client) DeclareExpendable() error {
	if p, ok := c.protocol.(*pmi1); ok && c.Ours {
		return p.send("cmd=expendable")
	}
	return nil
}
