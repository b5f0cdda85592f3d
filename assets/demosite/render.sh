#!/bin/sh
# Renders this site into ../demo/baselines (before) and ../demo/captures (after).
# Needs Chromium, optipng and the Inter font.
set -eu
cd "$(dirname "$0")"

browser=$(command -v chromium || command -v chromium-browser) ||
	{ echo "render.sh: chromium is not on PATH" >&2; exit 1; }
command -v optipng >/dev/null ||
	{ echo "render.sh: optipng is not on PATH" >&2; exit 1; }
tmp=$(mktemp -d)
trap 'rm -rf "$tmp"' EXIT
trap 'exit 1' INT TERM

browse() {
	if [ "$(id -u)" -eq 0 ]; then set -- --no-sandbox "$@"; fi
	"$browser" --headless --user-data-dir="$tmp/profile" --no-first-run \
		--disable-background-networking --disable-component-update --disable-sync \
		--disable-default-apps --disable-extensions --no-pings \
		--host-resolver-rules="MAP * ~NOTFOUND" --disable-gpu --hide-scrollbars \
		--disable-lcd-text --font-render-hinting=none --force-color-profile=srgb \
		"$@" 2>"$tmp/log" </dev/null || { cat "$tmp/log" >&2; exit 1; }
}

# render SIDE SHOT: measures the page, then captures it at exactly that height.
render() {
	page=${2##*/} width=1280 scale=1 query=before out=../demo/$1/$2.png
	if [ "$1" = captures ]; then query=after; fi
	case $page in *@phone) page=${page%@*} width=390 scale=2 query="$query&phone" ;; esac
	set -- --force-device-scale-factor="$scale" "file://$PWD/$page.html?$query"
	height=$(browse --window-size="$width,800" --dump-dom "$@" |
		sed -n 's/.*data-height="\([0-9]*\)".*/\1/p')
	browse --window-size="$width,${height:?could not measure $page}" --screenshot="$tmp/shot.png" "$@"
	optipng -quiet -nx -strip all "$tmp/shot.png"
	mkdir -p "${out%/*}"
	mv "$tmp/shot.png" "$out"
	echo "$out"
}

for shot in about home journal shop/pricing shop/pricing@phone \
	checkout/cart checkout/shipping checkout/payment account/dashboard; do
	render baselines "$shot"
	render captures "$shot"
done
render baselines shop/summer-sale
render captures shop/gift-cards
