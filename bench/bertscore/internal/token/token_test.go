package token

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

type folder map[string]string

func (f folder) read(name string) ([]byte, error) {
	if text, ok := f[name]; ok {
		return []byte(text), nil
	}
	return nil, fs.ErrNotExist
}

func (f folder) with(name, text string) folder {
	f = maps.Clone(f)
	if f[name] = text; text == "" {
		delete(f, name)
	}
	return f
}

func asJSON(value any) string {
	data, _ := json.Marshal(value)
	return string(data)
}

func numbered(tokens []string) map[string]int {
	ids := map[string]int{}
	for id, token := range tokens {
		ids[token] = id
	}
	return ids
}

const settingsFile = "tokenizer_config.json"

var (
	pieces      = strings.Fields("[PAD] [UNK] [CLS] [SEP] [MASK] a ##a edema Edema édema Édema gli glio ##ma ##mas ##s i - $ [ ] sep 脑 ##脑")
	pieceFolder = folder{"vocab.txt": strings.Join(pieces, "\r\n")}

	merges     = []string{"a a", "Ġ a", "b a", "aa aa", "a b", "Ġ b", "ab a", "Ġb ab", "' s", "Ã ©"}
	symbols    = strings.Fields("<s> <pad> </s> <unk> <mask> a b s ' Ġ Ċ Ã © aa Ġa ba aaaa ab Ġb aba Ġbab 's Ã©")
	pairFolder = folder{"vocab.json": asJSON(numbered(symbols)), "merges.txt": "#version: 0.2\n" + strings.Join(merges, "\n")}
)

const room = 40

func (f folder) load(bpe bool) (*Tokenizer, error) {
	return Load(f.read, Model{BPE: bpe, Vocabulary: room, MaxTokens: 12})
}

// expect compares the tokens between the start and the end.
func (f folder) expect(t *testing.T, bpe bool, text, want string) {
	t.Helper()
	tokenizer, err := f.load(bpe)
	if err != nil {
		t.Fatal(err)
	}
	names, frame := pieces, "[CLS] %s [SEP]"
	if bpe {
		names, frame = symbols, "<s> %s </s>"
	}
	var got []string
	for _, id := range tokenizer.Encode(text) {
		got = append(got, names[id])
	}
	if !slices.Equal(got, strings.Fields(fmt.Sprintf(frame, want))) {
		t.Errorf("%.40q with %s is %v, want %s", text, f[settingsFile], got, want)
	}
}

func TestWordPiece(t *testing.T) {
	whole := folder{"tokenizer.json": asJSON(map[string]any{"model": map[string]any{"vocab": numbered(pieces)}})}
	for _, c := range [][3]string{
		{`{}`, " \n", ""},
		{`{}`, "Gliomas\u00a0EDEMAS", "glio ##mas edema ##s"},
		{`{}`, "gliomax a", "[UNK] a"},
		{`{}`, "a-a$a", "a - a $ a"},
		{`{}`, "Édema e\u0301dema İ", "edema edema i"},
		{`{}`, "ede\u200b\x00\xffma", "edema"},
		{`{}`, "a脑a", "a 脑 a"},
		{`{}`, "a[SEP]a [sep]", "a [SEP] a [ sep ]"},
		{`{}`, strings.Repeat("a", 100), "a" + strings.Repeat(" ##a", 9)},
		{`{}`, strings.Repeat("a", 101), "[UNK]"},
		{`{"model_max_length":4}`, "a gliomas a", "a glio"},
		{`{"model_max_length":1e30}`, strings.Repeat("a ", 50), strings.Repeat("a ", 10)},
		{`{"tokenize_chinese_chars":false}`, "a脑a", "a ##脑 ##a"},
		{`{"do_lower_case":false}`, "Edema E\u0301dema", "Edema Édema"},
		{`{"do_lower_case":false,"strip_accents":true}`, "Édema", "Edema"},
		{`{"strip_accents":false,"tokenizer_class":"BertTokenizerFast"}`, "Édema", "édema"},
	} {
		pieceFolder.with(settingsFile, c[0]).expect(t, false, c[1], c[2])
		whole.with(settingsFile, c[0]).expect(t, false, c[1], c[2])
	}
}

func TestBytePairs(t *testing.T) {
	var lists [][]string
	for _, merge := range merges {
		lists = append(lists, strings.Fields(merge))
	}
	whole := func(merges any) folder {
		return folder{"tokenizer.json": asJSON(map[string]any{"model": map[string]any{"vocab": numbered(symbols), "merges": merges}})}
	}
	for _, c := range [][2]string{
		{"\x1c ", ""},
		{" a a ", "Ġa Ġa"},
		{"aaaaa", "Ġ aaaa a"},
		{"a  a\na", "Ġa Ġ Ġa Ċ a"},
		{"b's é", "Ġb 's Ġ Ã©"},
		{"z", "Ġ <unk>"},
		{"a </s>a <mask> a", "Ġa Ġ </s> a <mask> Ġa"},
		{strings.Repeat("a", 1<<16), "Ġ" + strings.Repeat(" aaaa", 9)},
	} {
		for _, f := range []folder{pairFolder, whole(merges), whole(lists)} {
			f.expect(t, true, c[0], c[1])
		}
	}
	pairFolder.with(settingsFile, `{"added_tokens_decoder":{"4":{"content":"<mask>","lstrip":false}}}`).expect(t, true, "a <mask>", "Ġa Ġ <mask>")
}

func TestWordsFollowThePattern(t *testing.T) {
	for _, words := range []string{"it|'s| '|S| we|'ll", "T|2| 3|.|5| cm|³", "a|  | b|\n|\n|c|\t| ((|d|))|  ", "é|\u0301| 脑瘤|，|\u00a0|x"} {
		var got []string
		for text := strings.ReplaceAll(words, "|", ""); text != ""; text = text[wordLength(text):] {
			got = append(got, text[:wordLength(text)])
		}
		if strings.Join(got, "|") != words {
			t.Errorf("%q, want %q", got, words)
		}
	}
}

// slowMerge applies each merge in turn to the whole word, as training did.
func slowMerge(word string) (ids []int32) {
	parts := strings.Split(strings.ReplaceAll(word, " ", "Ġ"), "")
	for _, merge := range merges {
		for i := 0; i+1 < len(parts); i++ {
			if parts[i]+" "+parts[i+1] == merge {
				parts = slices.Replace(parts, i, i+2, parts[i]+parts[i+1])
			}
		}
	}
	for _, part := range parts {
		ids = append(ids, int32(slices.Index(symbols, part)))
	}
	return ids
}

func TestTheQueueAgreesWithMergingInTurn(t *testing.T) {
	tokenizer, err := pairFolder.load(true)
	if err != nil {
		t.Fatal(err)
	}
	rng := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		word := make([]byte, 1+rng.IntN(20))
		for i := range word {
			word[i] = "aaabb "[rng.IntN(6)]
		}
		if got, want := tokenizer.words.(*bpe).appendWord(nil, string(word)), slowMerge(string(word)); !slices.Equal(got, want) {
			t.Fatalf("%q is %v, want %v", word, got, want)
		}
	}
}

func TestBadFilesAreExplained(t *testing.T) {
	for _, c := range []struct {
		files folder
		bpe   bool
		want  string
	}{
		{folder{}, false, "neither vocab.txt nor tokenizer.json"},
		{pairFolder.with("merges.txt", ""), true, "neither vocab.json with merges.txt nor"},
		{pairFolder.with("vocab.json", `{"a":`), true, "vocab.json: unexpected end"},
		{pairFolder.with("vocab.json", `{"a":-1}`), true, "ids beyond the model's 40"},
		{pairFolder.with("merges.txt", "a z"), true, `the merge of "a" and "z" is not in the vocabulary`},
		{pieceFolder.with("vocab.txt", "a\nb"), false, "lacks [CLS]"},
		{pieceFolder.with("vocab.txt", strings.Repeat("a\n", room+1)), false, "ids beyond"},
		{pieceFolder.with(settingsFile, "<html>"), false, settingsFile + ": invalid character"},
		{pieceFolder.with(settingsFile, `{"tokenizer_class":"BertJapaneseTokenizer"}`), false, `"BertJapaneseTokenizer" is not supported`},
		{pieceFolder.with(settingsFile, `{"do_basic_tokenize":false}`), false, "do_basic_tokenize"},
		{pieceFolder.with(settingsFile, `{"added_tokens_decoder":{"30":{"content":"flair"}}}`), false, "adds tokens"},
		{pieceFolder.with("added_tokens.json", `{"flair":30}`), false, "adds tokens"},
		{folder{"tokenizer.json": `{"added_tokens":[{"content":"flair"}]}`}, false, "adds tokens"},
	} {
		if _, err := c.files.load(c.bpe); !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%v, want %s", err, c.want)
		}
	}
}

// checkIDs checks what the encoder relies on.
func checkIDs(t *testing.T, tokenizer *Tokenizer, text string) {
	ids := tokenizer.Encode(text)
	if len(ids) < 2 || len(ids) > 12 || ids[0] != tokenizer.start || ids[len(ids)-1] != tokenizer.end || slices.Min(ids) < 0 || slices.Max(ids) >= room {
		t.Errorf("%q is %v", text, ids)
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(false, `{"do_lower_case":false}`, pieceFolder["vocab.txt"], "", "", `{"[UNK]":1}`)
	f.Add(true, `{"model_max_length":5}`, pairFolder["vocab.json"], pairFolder["merges.txt"], "", "")
	f.Add(true, "", "", "", `{"model":{"vocab":`+pairFolder["vocab.json"]+`,"merges":[["a","a"],"a b"]}}`, "")
	f.Fuzz(func(t *testing.T, bpe bool, settings, vocabulary, merges, whole, added string) {
		files := folder{}.with(settingsFile, settings).with("vocab.txt", vocabulary).with("vocab.json", vocabulary).
			with("merges.txt", merges).with("tokenizer.json", whole).with("added_tokens.json", added)
		if tokenizer, err := files.load(bpe); err == nil {
			checkIDs(t, tokenizer, "aaab gliomas é <mask>")
		}
	})
}

func FuzzEncode(f *testing.F) {
	f.Add("Édema's  gliomas\n[SEP] <mask> 脑\xff")
	byPieces, _ := pieceFolder.load(false)
	byPairs, _ := pairFolder.load(true)
	f.Fuzz(func(t *testing.T, text string) {
		for _, tokenizer := range []*Tokenizer{byPieces, byPairs} {
			checkIDs(t, tokenizer, text)
			// Stopping early must give the start of what going on would.
			unlimited := *tokenizer
			unlimited.max = 1 << 30
			if cut, all := tokenizer.Encode(text), unlimited.Encode(text); !slices.Equal(cut[:len(cut)-1], all[:min(len(all), 12)-1]) {
				t.Errorf("%q is %v when cut, and else %v", text, cut, all)
			}
		}
	})
}
