//go:build !js

package web

import (
	"embed"
	"encoding/base64"
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/brakerisk/brakerisk/tables"
)

//go:embed front
var front embed.FS

func frontFile(name string) string {
	content, _ := front.ReadFile(path.Join("front", name)) // embedded, so it cannot fail
	return string(content)
}

// Page is the whole front end as one HTML file. Given the program as gzipped
// WebAssembly, and Go's wasm_exec.js, it needs no server. Without them it asks
// the one that it came from.
func Page(program []byte, loader string) string {
	engine := ""
	if program != nil {
		engine = `<script id="go">` + loader + "</script>\n" +
			`<script type="text/plain" id="worker">` + frontFile("worker.js") + "</script>\n" +
			`<script type="text/plain" id="program">` + base64.StdEncoding.EncodeToString(program) + "</script>"
	}
	return strings.NewReplacer("/* styles */", tables.Style+frontFile("page.css"), "/* modules */",
		bundle("main", map[string]bool{}), "<!-- engine -->", engine).Replace(frontFile("page.html"))
}

// These are the only forms of import and export that the modules use.
var (
	importing = regexp.MustCompile(`(?m)^import \* as (\w+) from .*\n`)
	exporting = regexp.MustCompile(`(?m)^export ((?:async )?\w+ (\w+))`)
)

// bundle gives a module, after those that it imports, as one script. A course site
// may allow a script within the page, but none that is loaded from a data: address.
func bundle(name string, done map[string]bool) (script string) {
	if done[name] {
		return ""
	}
	done[name] = true
	source := frontFile(name + ".mjs")
	for _, imported := range importing.FindAllStringSubmatch(source, -1) {
		script += bundle(imported[1], done)
	}
	var names []string
	for _, exported := range exporting.FindAllStringSubmatch(source, -1) {
		names = append(names, exported[2])
	}
	source = exporting.ReplaceAllString(importing.ReplaceAllString(source, ""), "$1")
	return script + fmt.Sprintf("const %s = (() => {\n%sreturn { %s };\n})();\n", name, source,
		strings.Join(names, ", "))
}
