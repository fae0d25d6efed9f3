package pmi

import (
	"encoding/base64"
	"fmt"
	"hash/fnv"

	"gompi/internal/door"
	"gompi/internal/mem"
)

// This file uses the name service of another launcher than gompi's, which has no need of one.

// serviceKey makes any name fit in a key of either protocol.
func serviceKey(service string) string {
	hash := fnv.New128a()
	_, _ = hash.Write([]byte(service)) // it cannot fail
	return fmt.Sprintf("gompi-%x", hash.Sum(nil))
}

// Publish lets the launcher's jobs look up a port by a service's name. It fails if the name is taken.
func (c *Client) Publish(service, port string) error {
	return c.publish(serviceKey(service), lastPiece+base64.RawURLEncoding.EncodeToString([]byte(port)))
}

// Unpublish withdraws a name.
func (c *Client) Unpublish(service string) error { return c.unpublish(serviceKey(service)) }

// LookUp returns the port of a service. It does not wait for the name to be published.
func (c *Client) LookUp(service string) (string, error) {
	text, err := c.lookUp(serviceKey(service))
	if err != nil {
		return "", err
	}
	port, err := base64.RawURLEncoding.DecodeString(text[min(len(text), len(lastPiece)):])
	return string(port), err
}

// callNames knows that Slurm reports a failure in the field info alone.
func (p *pmi1) callNames(request, answer string) (message, error) {
	reply, err := p.call(request, answer)
	if err == nil && reply.field("info") == "fail" {
		err = fmt.Errorf("the launcher answered %q to %q", reply, request)
	}
	return reply, err
}

func (p *pmi1) publish(key, value string) error {
	if len(value) > maxWord {
		return fmt.Errorf("PMI-1 carries no value of %d bytes", len(value))
	}
	_, err := p.callNames("cmd=publish_name service="+key+" port="+value, "publish_result")
	return err
}

func (p *pmi1) unpublish(key string) error {
	_, err := p.callNames("cmd=unpublish_name service="+key, "unpublish_result")
	return err
}

func (p *pmi1) lookUp(key string) (string, error) {
	reply, err := p.callNames("cmd=lookup_name service="+key, "lookup_result")
	return reply.field("port"), err
}

func (p *pmix) publish(key, value string) error {
	var c cMemory
	defer c.free()
	return p.invoke(&c, "PMIx_Publish", place(&c, c.info(key, value)), 1)
}

func (p *pmix) unpublish(key string) error {
	var c cMemory
	defer c.free()
	return p.invoke(&c, "PMIx_Unpublish", c.strings(key), 0, 0)
}

func (p *pmix) lookUp(key string) (string, error) {
	type pmixPublished struct {
		_     pmixProc // the publisher
		key   [512]byte
		value pmixValue
	}
	var c cMemory
	defer c.free()
	var wanted pmixPublished
	copy(wanted.key[:], key)
	at := place(&c, wanted)
	if err := p.invoke(&c, "PMIx_Lookup", at, 1, 0, 0); err != nil {
		return "", err
	}
	found := mem.At[pmixPublished](at).value
	if found.kind != pmixString {
		return "", fmt.Errorf("PMIx_Lookup gave a value of type %d", found.kind)
	}
	defer door.Invoke(p.free, found.data)
	return mem.String(found.data), nil
}
