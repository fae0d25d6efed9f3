package file

import (
	"gompi/core/rma"
	"gompi/core/tool"
)

// A Service is what the files of one rank share.
type Service struct {
	windows         *rma.Service
	representations map[string]*Representation
	accessed        *tool.Event
}

// NewService returns the service of a rank.
func NewService(windows *rma.Service) *Service {
	return &Service{windows: windows, representations: map[string]*Representation{
		native.Name: native, internal.Name: internal, external32.Name: external32,
	}}
}

// ShowTo lets tools watch the accesses of files.
func (s *Service) ShowTo(tools *tool.Interface) { s.accessed = tools.FileAccess }
