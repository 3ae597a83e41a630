package model

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
)

// openAIBatches uploads a file of requests, makes a batch of it, and reads two
// files of results.
type openAIBatches struct{}

const openAIBatchEndpoint = "/v1" + chatPath

func (openAIBatches) capacity() (int, int64) { return 50_000, 200e6 }

func (openAIBatches) frame(_ int, id string) (before, after string) {
	return fmt.Sprintf(`{"custom_id":%q,"method":"POST","url":%q,"body":`, id, openAIBatchEndpoint), "}\n"
}

type openAIBatch struct {
	ID, Status string
	InputFile  string `json:"input_file_id"`
	OutputFile string `json:"output_file_id"`
	ErrorFile  string `json:"error_file_id"`
	Errors     struct{ Data []struct{ Message string } }
}

func (openAIBatches) submit(ctx context.Context, c *Client, spool *io.SectionReader) (string, error) {
	// Written out, not streamed through mime/multipart, so that the length is known.
	boundary := rand.Text()
	const field = "--%s\r\nContent-Disposition: form-data; name=%s\r\n\r\n"
	head := fmt.Sprintf(field+"batch\r\n"+field, boundary, `"purpose"`, boundary, `"file"; filename="scanbench.jsonl"`)
	upload := framed("multipart/form-data; boundary="+boundary, head, spool, "\r\n--"+boundary+"--\r\n")
	var file struct{ ID string }
	if err := c.call(ctx, "/files", upload, &file); err != nil {
		return "", err
	}
	order, err := json.Marshal(map[string]string{"input_file_id": file.ID, "endpoint": openAIBatchEndpoint, "completion_window": "24h"})
	if err != nil {
		return "", err
	}

	var batch openAIBatch
	var unsure bool
	err = c.retrier.do(ctx, func() error {
		if unsure { // a second batch of the same file would be paid for twice
			var recent struct{ Data []openAIBatch }
			if err := c.server.call(ctx, "/batches", nil, &recent); err != nil {
				return err
			}
			for _, batch = range recent.Data {
				if batch.InputFile == file.ID {
					return nil
				}
			}
		}
		batch = openAIBatch{}
		err := c.server.call(ctx, "/batches", jsonPayload(order), &batch)
		unsure = unanswered(err)
		return err
	})
	return batch.ID, err
}

func (openAIBatches) results(ctx context.Context, c *Client, batchID string) (paths []string, ended bool, err error) {
	var batch openAIBatch
	if err := c.call(ctx, "/batches/"+batchID, nil, &batch); err != nil {
		return nil, false, err
	}
	switch batch.Status {
	case "completed", "expired", "cancelled": // the last two keep what was done in time
	case "failed":
		reason := "no reason given"
		if len(batch.Errors.Data) > 0 {
			reason = c.server.secrets.message(batch.Errors.Data[0].Message)
		}
		return nil, true, fmt.Errorf("%w: %s", ErrBatchFailed, reason)
	default:
		return nil, false, nil
	}
	for _, file := range []string{batch.OutputFile, batch.ErrorFile} {
		if serverID.MatchString(file) {
			paths = append(paths, "/files/"+file+"/content")
		}
	}
	return paths, true, nil
}

func (openAIBatches) outcome(line []byte) (id string, status int, body []byte, err error) {
	var result struct {
		ID       string `json:"custom_id"`
		Error    json.RawMessage
		Response struct {
			Status int `json:"status_code"`
			Body   json.RawMessage
		}
	}
	switch err := json.Unmarshal(line, &result); {
	case err != nil:
		return "", 0, nil, err
	case result.ID == "":
		return "", 0, nil, errNoID
	case present(result.Error):
		return result.ID, http.StatusOK, line, nil
	}
	return result.ID, result.Response.Status, result.Response.Body, nil
}
