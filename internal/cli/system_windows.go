package cli

import (
	"os/exec"

	"golang.org/x/sys/windows"
)

func systemLocale() string {
	if names, _ := windows.GetUserPreferredUILanguages(windows.MUI_LANGUAGE_NAME); len(names) > 0 {
		return names[0]
	}
	return ""
}

// prepareConsole turns on escape sequences.
func prepareConsole() {
	for _, handle := range []windows.Handle{windows.Stdout, windows.Stderr} {
		var mode uint32
		if windows.GetConsoleMode(handle, &mode) == nil {
			windows.SetConsoleMode(handle, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING)
		}
	}
}

// openBrowser may fail: the address is printed too.
func openBrowser(url string) { exec.Command("rundll32", "url.dll,FileProtocolHandler", url).Start() }
