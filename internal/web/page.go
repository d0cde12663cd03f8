//go:build !js

package web

import (
	"embed"
	"encoding/base64"
	"encoding/json"
	"io/fs"
	"path"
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
	var modules struct {
		Imports map[string]string `json:"imports"`
	}
	modules.Imports = map[string]string{}
	names, _ := fs.Glob(front, "front/*.mjs")
	for _, name := range names {
		modules.Imports[strings.TrimSuffix(path.Base(name), ".mjs")] = "data:text/javascript;base64," + base64.StdEncoding.EncodeToString([]byte(frontFile(path.Base(name))))
	}
	importMap, _ := json.Marshal(modules)
	engine := ""
	if program != nil {
		engine = `<script type="text/plain" id="worker">` + loader + frontFile("worker.js") + "</script>\n" +
			`<script type="text/plain" id="program">` + base64.StdEncoding.EncodeToString(program) + "</script>"
	}
	return strings.NewReplacer("/* styles */", tables.Style+frontFile("page.css"), "/* modules */", string(importMap), "<!-- engine -->", engine).Replace(frontFile("page.html"))
}
