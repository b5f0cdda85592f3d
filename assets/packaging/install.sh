#!/bin/sh
# Installs the Redline that is beside this script, or removes it with --uninstall.
# PREFIX is ~/.local, or /usr/local for root. DESTDIR goes before every path.
set -eu

[ "$(id -u)" = 0 ] && default=/usr/local || default=$HOME/.local
prefix=${PREFIX:-$default}
# A shell does not always expand the tilde in PREFIX=~/apps.
case $prefix in
/*) ;;
\~ | \~/*) prefix=$HOME${prefix#?} ;;
*) prefix=$PWD/$prefix ;;
esac
from=$(dirname "$0")
to=${DESTDIR:-}$prefix
entry=share/applications/dev.redline.app.desktop
files="share/bash-completion/completions/redline share/zsh/site-functions/_redline
	share/fish/vendor_completions.d/redline.fish share/doc/redline/copyright share/redline/redline.schema.json"
bundle=
if [ "$(uname)" = Darwin ]; then
	[ "$(id -u)" = 0 ] && bundle=/Applications/Redline.app || bundle=$HOME/Applications/Redline.app
else
	files="$files bin/redline bin/redline-app bin/redline-judge $entry
		share/icons/hicolor/512x512/apps/dev.redline.app.png share/icons/hicolor/scalable/apps/dev.redline.app.svg"
fi

remove() {
	for file in $files; do rm -f "$to/$file"; done
	[ -z "$bundle" ] || rm -rf "${DESTDIR:-}$bundle" "$to/bin/redline"
	rmdir "$to/share/doc/redline" "$to/share/redline" 2>/dev/null || true
}

# A desktop goes by an icon cache until the theme's folder is newer.
refresh_icons() { touch -c "$to/share/icons/hicolor"; }

case ${1:-} in
"") ;;
--uninstall)
	remove
	refresh_icons
	echo "Removed Redline from $prefix. Your projects and settings are untouched."
	exit
	;;
*)
	echo "usage: [PREFIX=DIR] $0 [--uninstall]" >&2
	exit 2
	;;
esac

umask 022
if ! mkdir -p "$to/bin" 2>/dev/null || [ ! -w "$to/bin" ]; then
	echo "You may not write in $to. Choose another PREFIX, or run: sudo PREFIX='$prefix' '$0'" >&2
	exit 1
fi
for file in $files; do
	if [ ! -f "$from/$file" ] || cmp -s "$0" "$to/install.sh"; then
		echo "Run this script in the unpacked archive, with a PREFIX outside it." >&2
		exit 1
	fi
done
# Removing first lets a Redline that is running carry on.
remove
for file in $files; do
	mkdir -p "$(dirname "$to/$file")"
	cp "$from/$file" "$to/$file"
done
if [ -n "$bundle" ]; then
	ditto "$from/Redline.app" "${DESTDIR:-}$bundle"
	ln -s "$bundle/Contents/MacOS/redline" "$to/bin/redline"
elif [ "$prefix" != /usr ]; then
	# The desktop's PATH may lack this folder. An entry is unescaped twice: as a value, and as a command.
	quoted=$(printf '%s\n' "$prefix/bin/redline-app" | sed 's/["`$\\]/\\&/g; s/\\/\\\\/g; s/%/%%/g')
	while IFS= read -r line; do
		case $line in Exec=*) line="Exec=\"$quoted\" %F" ;; esac
		printf '%s\n' "$line"
	done <"$from/$entry" >"$to/$entry"
fi
refresh_icons

echo "Installed Redline in $prefix${bundle:+ and $bundle}."
case :$PATH: in
*":$prefix/bin:"*) ;;
*) echo "To use the command line, add $prefix/bin to your PATH." ;;
esac
