package heal_test

import (
	"bufio"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/heal"
)

const childVariable = "HEAL_TEST_CHILD"

func TestMain(m *testing.M) {
	if role := os.Getenv(childVariable); role != "" {
		n, _ := strconv.Atoi(os.Args[2])
		if err := map[string]func(heal.Store, int) error{"heal": childHeals, "churn": childChurns}[role](heal.Dir(os.Args[1]), n); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
		return
	}
	goleak.VerifyTestMain(m)
}

// childHeals reads ten changed books, once its input is closed, and prints its events.
func childHeals(store heal.Store, from int) error {
	h := heal.New(store, setName, heal.Options{OnEvent: func(e heal.Event) { fmt.Println(e.Kind, e.Err) }})
	if err := h.Load(context.Background()); err != nil {
		return err
	}
	fmt.Println("ready")
	_, _ = os.Stdin.Read(make([]byte, 1))
	for n := from; n < from+10; n++ {
		h.Extract(restyled.page(n), robust.ExtractOptions{})
	}
	return h.Wait(context.Background())
}

// childChurns does nothing but write, so that a kill is likely to meet it in the act.
func childChurns(store heal.Store, _ int) error {
	set, err := heal.Load(context.Background(), store, setName)
	fmt.Println("ready")
	for i := 0; err == nil && i < 100_000; i++ {
		err = heal.Save(context.Background(), store, setName, set.WithSource(strings.Repeat("x", 1<<18+i)))
	}
	return err
}

type child struct {
	*exec.Cmd
	begin  func() error
	output *bufio.Scanner
}

func spawn(t *testing.T, role, dir string, n int) child {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), os.Args[0], dir, strconv.Itoa(n))
	cmd.Env, cmd.Stderr = append(os.Environ(), childVariable+"="+role, "GORACE=atexit_sleep_ms=0"), os.Stderr
	in, err := cmd.StdinPipe()
	check(t, err)
	out, err := cmd.StdoutPipe()
	check(t, err)
	check(t, cmd.Start())
	c := child{cmd, in.Close, bufio.NewScanner(out)}
	if !c.output.Scan() {
		t.Fatal("the child did not get ready:", cmd.Wait())
	}
	return c
}

func TestProcessesHealingAtOnceMakeOneRevision(t *testing.T) {
	dir := t.TempDir()
	store := seeded(t, heal.Dir(dir))
	children := []child{spawn(t, "heal", dir, 10), spawn(t, "heal", dir, 20), spawn(t, "heal", dir, 30)}
	for _, c := range children {
		check(t, c.begin())
	}
	events := map[string]int{}
	for _, c := range children {
		for c.output.Scan() {
			events[c.output.Text()]++
		}
		check(t, c.Wait())
	}
	oneWinner := events["repaired <nil>"] == 1 && events["updated <nil>"] == 2 && len(events) == 2
	if !oneWinner || storedRevision(t, store) != 2 {
		t.Errorf("got events %v and revision %d", events, storedRevision(t, store))
	}
}

// reused matches the files that the next writer takes over, so that kills cannot pile them up.
var reused = regexp.MustCompile(`^books\.json(\.heal/(gathered|review|memory))?(\.lock|\.draft)?$`)

func TestAKillAtAnyPointLeavesAWholeSet(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, role := range []string{"heal", "churn"} {
		dir := t.TempDir()
		store := heal.Dir(dir)
		for round := range 15 {
			seeded(t, store)
			c := spawn(t, role, dir, 10)
			check(t, c.begin())
			time.Sleep(time.Duration(random.Int64N(int64(2*time.Millisecond) * int64(round+1))))
			_ = c.Process.Kill()
			_ = c.Wait()

			storedRevision(t, store)
			start(t, store, heal.Options{}).crawl(restyled, 30, 32) // no lock stays held
			if got := storedRevision(t, store); got != 2 {
				t.Fatalf("%s, round %d: revision %d", role, round, got)
			}
		}
		if litter := slices.DeleteFunc(files(t, dir), reused.MatchString); len(litter) > 0 {
			t.Errorf("%s: litter piles up: %q", role, litter)
		}
	}
}
