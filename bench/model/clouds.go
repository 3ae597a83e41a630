package model

import (
	"cmp"
	"net/url"
	"os"
	"strings"

	"github.com/scanbench/scanbench/encode"
	"github.com/scanbench/scanbench/internal/lazy"
)

// Azure, Vertex and Bedrock serve the providers' models at other paths, and with
// other keys. The first two are known by their paths, so a gateway may stand between.

var azureDeployment = lazy.Regexp(`^(.*/openai)/deployments/([^/]+)`)

func isAzure(base *url.URL) bool {
	return inDomain(base, "azure.com") || inDomain(base, "azure.us") || azureDeployment().MatchString(base.Path)
}

func (t *target) useAzure(base *url.URL) {
	t.keys = []keySource{{azureKey, "Api-Key"}, {azureToken, bearer}, {openAIKey, "Api-Key"}}
	t.limits.Images, t.limits.ImageBytes = 50, 20<<20
	t.params.Compatible = false
	if strings.Trim(base.Path, "/") == "" {
		t.root = func(string) string { return "/openai/v1" }
	}
	match := azureDeployment().FindStringSubmatch(base.Path)
	if match == nil {
		return
	}
	// Only chat lies under the deployment. Files, batches and responses name it in the body.
	t.deployment = match[2]
	t.root = func(string) string { return escapePath(match[1]) }
	if t.provider == encode.OpenAI {
		t.endpoint = func(encode.Params) string { return escapePath("/deployments/" + match[2] + chatPath) }
	}
}

var vertexLocation = lazy.Regexp(`/projects/[^/]+/locations/[^/]+`)

func isVertex(base *url.URL) bool { return vertexLocation().MatchString(base.Path) }

func (t *target) useVertex(publisher string) {
	t.batch = nil // its batches go through Cloud Storage
	t.root = func(base string) string {
		at := vertexLocation().FindStringIndex(base)
		if at == nil { // escaping has hidden it
			return base
		}
		return cmp.Or(base[:at[0]], "/v1") + base[at[0]:at[1]] + "/publishers/" + publisher
	}
}

// cloudImageBytes is Claude's limit on Vertex and Bedrock, as base64.
const cloudImageBytes = 5 << 20

func (t *target) useClaudeOnVertex() {
	t.useVertex("anthropic")
	t.keys, t.headers = []keySource{{anthropicToken, bearer}}, nil
	t.params.CloudVersion, t.limits.ImageBytes = "vertex-2023-10-16", cloudImageBytes
	t.endpoint = func(params encode.Params) string {
		if params.Stream {
			return "/models/" + url.PathEscape(params.Model) + ":streamRawPredict"
		}
		return "/models/" + url.PathEscape(params.Model) + ":rawPredict"
	}
}

const bedrockKind = "bedrock"

var bedrock = api{
	provider: encode.Anthropic,
	family:   bedrockKind,
	baseURL: func() string {
		region := cmp.Or(os.Getenv("AWS_REGION"), os.Getenv("AWS_DEFAULT_REGION"))
		if !awsRegion().MatchString(region) {
			return ""
		}
		return "https://bedrock-runtime." + region + ".amazonaws.com"
	},
	baseEnv: "ANTHROPIC_BEDROCK_BASE_URL",
	parse:   parseAnthropic,
	adapt:   func(t *target, _ *url.URL) { t.useBedrock() },
}

var awsRegion = lazy.Regexp(`^[a-z0-9-]+$`)

// useBedrock asks through InvokeModel, which is not streamed.
func (t *target) useBedrock() {
	t.keys, t.headers, t.batch = []keySource{{bedrockKey, bearer}}, nil, nil
	t.params.CloudVersion, t.params.Stream, t.limits.ImageBytes = "bedrock-2023-05-31", false, cloudImageBytes
	t.root = func(base string) string { return base }
	t.endpoint = func(params encode.Params) string { return "/model/" + url.PathEscape(params.Model) + "/invoke" }
}
