#!/bin/sh
# Draws the icons with ImageMagick, on a grid of 64 units.
set -eu

link='stroke-width 6 line 28,36 36,28'
rings='fill none stroke-width 5 circle 21,43 29,43 circle 43,21 51,21'
discs='fill white stroke-width 5 circle 21,43 29,43 circle 43,21 51,21'
bars='stroke none fill white roundrectangle 18,15 28,49 2,2 roundrectangle 36,15 46,49 2,2'
bang='stroke none fill white roundrectangle 27,11 37,38 3,3 circle 32,48 38,48'

draw() { # colour, mark, size, then further options and the file
	colour=$1 mark=$2 size=$3
	shift 3
	convert -size 1024x1024 xc:none -draw "scale 16,16 fill '$colour' roundrectangle 1,1 63,63 14,14 stroke white $mark" \
		-resize "$size" -strip -depth 8 "$@"
}

tray() { # name, colour, mark
	# On Linux the systray library garbles the colour of a translucent pixel.
	draw "$2" "$3" 64x64 -channel A -threshold 50% +channel "PNG32:tray/$1.png"
	draw "$2" "$3" 32x32 -define icon:auto-resize=32,16 "tray/$1.ico"
}

mkdir -p tray
tray off '#757a82' "$rings"
tray ready '#7c5ce0' "$rings $link"
tray connected '#1f9254' "$discs $link"
tray paused '#b9770e' "$bars"
tray fault '#d64040' "$bang"
draw '#7c5ce0' "$rings $link" 256x256 PNG32:vaultlink.png
