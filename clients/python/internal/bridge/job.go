package bridge

import (
	"context"
	"time"
)

// A job is a slow operation. It runs beside Python, which polls it, so that Python can handle
// Ctrl-C and answer the job's questions on its own thread. Its buffers stay lent until it has
// answered, or until cancelJob.
type job struct {
	id        int
	cancel    context.CancelFunc
	abandoned <-chan struct{} // closed by cancel
	done      chan struct{}
	answer    []byte
	questions chan *question
	asked     *question // and not yet answered
}

// A question is a batch for one of Python's policies.
type question struct {
	Policy int `json:"policy"`
	Count  int `json:"count"`
	// pose writes the batch to the job's buffers, and settle reads the answer from them.
	pose, settle func()
}

var jobs registry[job]

const pollInterval = 50 * time.Millisecond

// onThisThread does a small request to an agent without a job, because waking another thread takes
// longer than most moves. After pollInterval it gives up, and leaves that agent's requests to jobs.
func onThisThread(r *request, operation slowOperation) (answer []byte, done bool) {
	const few = 16
	t := teams.get(r.Agent)
	if t == nil || t.needsJobs.Load() || r.count() > few {
		return nil, false
	}
	ctx, cancel := context.WithTimeout(context.Background(), pollInterval)
	defer cancel()
	answer = outcome(operation(ctx, r))
	if ctx.Err() != nil {
		t.needsJobs.Store(true)
		return nil, false
	}
	return answer, true
}

func startJob(r *request, operation slowOperation) *job {
	ctx, cancel := context.WithCancel(context.Background())
	j := &job{id: r.ID, cancel: cancel, abandoned: ctx.Done(), done: make(chan struct{}), questions: make(chan *question)}
	r.job = j
	jobs.put(r.ID, j)
	go func() {
		defer close(j.done)
		defer rescue(&j.answer)
		j.answer = outcome(operation(ctx, r))
	}()
	return j
}

// wait takes Python's answer to the last question, and returns what the job has to say next.
func (j *job) wait() []byte {
	if j.asked != nil {
		j.asked.settle()
		j.asked = nil
	}
	select {
	case <-j.done:
		jobs.take(j.id)
		j.cancel()
		return j.answer
	case j.asked = <-j.questions:
		j.asked.pose()
	case <-time.After(pollInterval):
	}
	return reply{Running: true, Question: j.asked}.encode()
}

// cancelJob returns once the job, if it was started, no longer uses its buffers.
func cancelJob(r *request) (any, error) {
	if j := jobs.take(r.ID); j != nil {
		j.cancel()
		<-j.done
	}
	return nil, nil
}
