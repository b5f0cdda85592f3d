package shot

import (
	"fmt"
	"path"
	"regexp"
	"strings"
	"sync"
)

// WindowsReservedCharacters cannot appear in a file name on Windows.
const WindowsReservedCharacters = `<>:"|?*`

// windowsDeviceRegexp matches the file names that Windows and Git for Windows reserve, with any extension.
var windowsDeviceRegexp = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(con|conin\$|conout\$|prn|aux|nul|(com|lpt)[0-9¹²³]) *(\.|$)`)
})

// CheckPortable rejects a name whose baseline git could not check out on Windows.
func (n Name) CheckPortable() error {
	if index := strings.IndexAny(string(n), WindowsReservedCharacters); index >= 0 {
		return fmt.Errorf("shot name %q contains %q, which Windows does not allow in a file name; rename the capture",
			n, n[index:index+1])
	}
	for segment := range strings.SplitSeq(string(n), "/") {
		if windowsDeviceRegexp().MatchString(segment) {
			return fmt.Errorf("shot name %q contains %q, which is a device name on Windows; rename the capture", n, segment)
		}
	}
	directory, _ := path.Split(string(n))
	if strings.Contains(directory, "./") || strings.Contains(directory, " /") {
		return fmt.Errorf("shot name %q has a directory that ends in a dot or a space, which Windows does not allow; rename the directory", n)
	}
	return nil
}
