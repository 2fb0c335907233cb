package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/runnel-sql/runnel/internal/job"
	"github.com/runnel-sql/runnel/internal/runtime"
)

const jobArgument = "a job's id, name or script"

func (a App) jobCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "job", Short: "Inspect and control jobs that run, or can be resumed", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	savepoint := onJob("savepoint JOB DIR", "Copy a job's progress to a new folder", a.savepoint)
	savepoint.Args = takes(jobArgument, "a folder to write")
	command.AddCommand(
		&cobra.Command{Use: "list", Short: "List the jobs that have progress or dead letters", Args: takes(), RunE: action(a.listJobs)},
		onJob("show JOB", "Show a job's progress, its watermarks and what it waits for", a.showJob),
		onJob("stop JOB", "Stop a running job at a checkpoint", func(ctx context.Context, j job.Info, _ []string) error {
			return home().Stop(ctx, j)
		}),
		onJob("forget JOB", "Forget a job's progress, so that it starts afresh", func(ctx context.Context, j job.Info, _ []string) error {
			return home().Forget(ctx, j)
		}),
		savepoint, a.deadLettersCommand(),
	)
	return command
}

// onJob returns a command whose first argument names a job. work gets the other arguments.
func onJob(use, short string, work func(ctx context.Context, j job.Info, args []string) error) *cobra.Command {
	return &cobra.Command{
		Use: use, Short: short, Args: takes(jobArgument),
		RunE: action(func(ctx context.Context, args []string) error {
			j, err := home().Find(args[0])
			if err != nil {
				return err
			}
			return work(ctx, j, args[1:])
		}),
	}
}

func (a App) savepoint(ctx context.Context, j job.Info, args []string) error {
	if err := home().Savepoint(ctx, j, args[0]); err != nil {
		return err
	}
	fmt.Fprintf(a.Stderr, "saved; start from it with --from-savepoint %s\n", args[0])
	return nil
}

func (a App) deadLettersCommand() *cobra.Command {
	var discard bool
	command := onJob("dead-letters JOB", "Print the rows that a job set aside, as JSON Lines",
		func(_ context.Context, j job.Info, _ []string) error {
			if discard {
				return home().ForgetLetters(j)
			}
			encoder := json.NewEncoder(a.Stdout)
			encoder.SetEscapeHTML(false)
			return home().Letters(j, func(letter job.Letter) error { return encoder.Encode(letter) })
		})
	command.Flags().BoolVar(&discard, "delete", false, "delete them instead")
	return command
}

func (a App) listJobs(context.Context, []string) error {
	jobs, err := home().List()
	if err != nil {
		return err
	}
	w := tabwriter.NewWriter(a.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, "ID\tSTATE\tCHECKPOINT\tDEAD LETTERS\tNAME")
	for _, j := range jobs {
		fmt.Fprintf(w, "%s\t%s\t%s\t%s bytes\t%s\n", j.Key, j.State, clockTime(j.CheckpointTime), grouped(j.LetterBytes), j.Name)
	}
	return w.Flush()
}

func (a App) showJob(_ context.Context, j job.Info, _ []string) error {
	var text strings.Builder
	fmt.Fprintf(&text, "%s (%s): %s\nlast checkpoint: %s\n", j.Key, j.Name, j.State, clockTime(j.CheckpointTime))
	if j.Status.Failure != "" {
		fmt.Fprintf(&text, "failure: %s\n", j.Status.Failure)
	}
	for _, insert := range j.Status.Inserts {
		p := insert.Progress
		fmt.Fprintf(&text, "INSERT %d: read %s, wrote %s, restarts %d\n", insert.Number, rows(p.RowsRead), rows(p.RowsWritten), p.Restarts)
		if p.Letters != (job.LetterCounts{}) {
			fmt.Fprintf(&text, "  set aside: %s\n", p.Letters)
		}
		if p.Fault != "" {
			fmt.Fprintf(&text, "  waiting to restart after: %s\n", p.Fault)
		}
		for _, node := range insert.Nodes {
			showNode(&text, node)
		}
	}
	_, err := io.WriteString(a.Stdout, text.String())
	return err
}

func showNode(w io.Writer, node runtime.NodeStatus) {
	fmt.Fprintf(w, "  %s: %s", node.Name, rows(node.Rows))
	if node.StateBytes > 0 {
		fmt.Fprintf(w, ", %s bytes of state", grouped(node.StateBytes))
	}
	if node.Watermark != nil {
		fmt.Fprintf(w, ", watermark %s", eventTime(node.Watermark))
	}
	fmt.Fprintln(w)
	if node.WaitsFor != nil {
		fmt.Fprintf(w, "    its earliest window or timer waits for the watermark to reach %s\n", eventTime(node.WaitsFor))
	}
	for i, split := range node.Splits {
		remark := ""
		if split.Idle {
			remark = " (idle)"
		} else if i == 0 {
			remark = " (holds the watermark back)"
		}
		fmt.Fprintf(w, "    %s: watermark %s%s\n", split.ID, eventTime(split.Watermark), remark)
	}
}

func clockTime(t time.Time) string {
	if t.IsZero() {
		return "none"
	}
	return t.Local().Format(time.DateTime)
}

func eventTime(micros *int64) string {
	if micros == nil {
		return "none yet"
	}
	return time.UnixMicro(*micros).UTC().Format(time.DateTime + ".000")
}
