package main

import (
	"context"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/redis/go-redis/v9/logging"

	"github.com/collyheal/collyheal/models/treeedit"
	"github.com/collyheal/collyheal/robust/change"
)

// doomVariable names a folder. The first worker to learn a repair makes it, and is killed.
const doomVariable = "FLEET_TEST_DOOM"

func TestMain(m *testing.M) {
	logging.Disable()
	redisURL := os.Getenv(workerVariable)
	if redisURL == "" {
		m.Run()
	} else if err := work(context.Background(), redisURL, doomedModel{treeedit.Default()}); err != nil {
		log.Fatal(err)
	}
}

type doomedModel struct{ change.Model }

func (m doomedModel) Futures(ctx context.Context, req change.Request) (change.Response, error) {
	if doom := os.Getenv(doomVariable); doom != "" && os.Mkdir(doom, 0o700) == nil {
		self, _ := os.FindProcess(os.Getpid())
		_ = self.Kill()
		select {}
	}
	return m.Model.Futures(ctx, req)
}

// crawl runs the fleet, and checks what must hold however many workers die.
func crawl(t *testing.T, deaths int) *tally {
	t.Helper()
	if _, err := exec.LookPath("redis-server"); err != nil && os.Getenv("CI") != "true" {
		t.Skip("this test needs redis-server on the PATH")
	}
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	got, err := demonstrate(ctx, t.Output())
	if err != nil {
		t.Fatal(err)
	}
	t.Log(got)

	revisions, dead := map[int]bool{}, 0
	for worker, err := range got.ends {
		if err != nil {
			dead++
			continue
		}
		revisions[got.revisions[worker]] = true
		if got.inHand[worker] != 0 {
			t.Errorf("worker %d fetched %d pages more than it delivered or reported", worker, got.inHand[worker])
		}
	}
	if dead != deaths {
		t.Errorf("%d workers died, want %d", dead, deaths)
	}
	if len(revisions) != 1 || revisions[1] {
		t.Errorf("the workers ended on revisions %v, want all on one that is repaired", got.revisions)
	}
	if len(got.wrong) > 0 {
		t.Errorf("%d wrong products, such as %+v", len(got.wrong), got.wrong[0])
	}
	return got
}

func TestRedesignAndRedisRestart(t *testing.T) {
	if got := crawl(t, 0); len(got.delivered) != pages {
		t.Errorf("%d products delivered, want %d", len(got.delivered), pages)
	}
}

func TestWorkerKilledInMidRepair(t *testing.T) {
	t.Setenv(doomVariable, filepath.Join(t.TempDir(), "doom"))
	got := crawl(t, 1)
	accounted := len(got.delivered)
	for path := range got.failed {
		if !got.delivered[path] {
			accounted++
		}
	}
	if accounted < pages-1 { // the dead worker may have had one in hand
		t.Errorf("%d of %d pages were delivered or reported", accounted, pages)
	}
}
