package progress

import (
	"testing"
	"time"
)

func TestSlowYieldsPauseYielding(t *testing.T) {
	var y yielder
	now := time.Hour
	if y.learn(now, now+time.Microsecond); y.resume != 0 {
		t.Error("a quick yield began a pause")
	}
	const lost = 3 * time.Millisecond
	start, yields := now, 0
	for ; now < start+10*time.Second; now = y.resume {
		y.learn(now, now+lost)
		yields++
	}
	if share := float64(time.Duration(yields)*lost) / float64(now-start); share > 0.01 {
		t.Errorf("beside a busy process, yields cost %.1f%% of the time", 100*share)
	}
	now += time.Minute
	if y.learn(now, now+lost); y.pause != shortestPause {
		t.Errorf("a slow yield long after the last began a pause of %v", y.pause)
	}
}
