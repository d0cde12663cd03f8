//go:build !windows

package cli

// Only Windows keeps its language outside the environment, has a console to
// prepare, and can start the program by a double-click.

func systemLocale() string { return "" }

func prepareConsole() {}

func openBrowser(string) {}
