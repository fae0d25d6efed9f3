package session

import "gompi/core/errs"

// A name is published on its host. Where ports are for other hosts too and the launcher has a name service,
// it is also published there, for all the jobs of that launcher.

func (r *Rank) sharesNames() bool { return r.wantsNetwork() && r.underOtherLauncher() }

// Publish lets other processes look up a port by a service's name, for as long as this one uses MPI.
func (r *Rank) Publish(service, port string) error {
	if err := r.Ports.Publish(service, port); err != nil || !r.sharesNames() {
		return err
	}
	if err := r.Launcher.Publish(service, port); err != nil {
		_ = r.Ports.Unpublish(service, port) // it has just been published
		return errs.New(errs.Service, "the service %q is already published, or the launcher has no name service: %s", service, err.Error())
	}
	r.sharedNames[service] = true
	return nil
}

// Unpublish withdraws a name that this process published.
func (r *Rank) Unpublish(service, port string) error {
	if err := r.Ports.Unpublish(service, port); err != nil || !r.sharedNames[service] {
		return err
	}
	delete(r.sharedNames, service)
	if err := r.Launcher.Unpublish(service); err != nil {
		return errs.New(errs.Service, "%s", err.Error())
	}
	return nil
}

// LookUp returns the port that is published under a service's name. It is at most limit bytes long.
func (r *Rank) LookUp(service string, limit int) (string, error) {
	port, err := r.Ports.LookUp(service, limit)
	if err == nil || !r.sharesNames() {
		return port, err
	}
	if port, err = r.Launcher.LookUp(service); err != nil || len(port) > limit {
		return "", errs.New(errs.Name, "no process on this host or of this launcher has published the service %q", service)
	}
	return port, nil
}

func (r *Rank) withdrawNames() {
	for service := range r.sharedNames {
		_ = r.Launcher.Unpublish(service) // at worst it lasts as long as the launcher
	}
	clear(r.sharedNames)
}
