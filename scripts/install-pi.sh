#!/usr/bin/env bash
# Install lipread from this checkout on 64-bit Raspberry Pi OS. Run it again to upgrade or repair.
set -euo pipefail

checkout=$(cd "$(dirname "$0")/.." && pwd)
venv=$HOME/.local/lib/lipread
# The tests point this at a stand-in for a Pi's files.
system=${LIPREAD_SYSTEM_ROOT:-}
python=$system/usr/bin/python3

refuse() {
    echo "install-pi.sh: $1" >&2
    exit 1
}

needs="lipread's installer needs 64-bit Raspberry Pi OS Bookworm or Trixie"
[ $# = 0 ] || refuse "it takes no options; see docs/pi-setup.md"
[ -f "$system/etc/rpi-issue" ] || refuse "$needs. On another system, run: pip install ."
release=$(sed -n 's/^VERSION_CODENAME=//p' "$system/etc/os-release")
case $release in
    bookworm | trixie) ;;
    *) refuse "$needs, and this is ${release:-an older one}. Write a new card with Raspberry Pi Imager." ;;
esac
# Not uname: the 32-bit system runs on a 64-bit kernel.
[ "$(dpkg --print-architecture)" = arm64 ] ||
    refuse "$needs, and this one is 32-bit. Write a new card with Raspberry Pi Imager."
[ "$(id -u)" != 0 ] || refuse "run it without sudo, as the user who will teach the words."

sudo apt-get update
sudo apt-get install --yes --no-install-recommends \
    python3-venv python3-numpy python3-picamera2 espeak-ng alsa-utils ffmpeg

# Not pipewire-alsa: installing that has removed the desktop on some images.
if [ -x "$system/usr/bin/wireplumber" ]; then
    sudo apt-get install --yes --no-install-recommends pipewire-bin
    # WirePlumber gives Bluetooth speakers only to a user who is logged in at the screen.
    settings=${XDG_CONFIG_HOME:-$HOME/.config}/wireplumber
    if [ "$release" = bookworm ]; then
        mkdir -p "$settings/bluetooth.lua.d"
        echo 'bluez_monitor.properties["with-logind"] = false' >"$settings/bluetooth.lua.d/80-lipread.lua"
    else
        mkdir -p "$settings/wireplumber.conf.d"
        echo 'wireplumber.profiles = { main = { monitor.bluez.seat-monitoring = disabled } }' \
            >"$settings/wireplumber.conf.d/80-lipread.conf"
    fi
fi

# picamera2 comes from apt, built against apt's numpy. So the venv sees the system's packages,
# and pip may not put another numpy in front of that one.
"$python" -m venv --system-site-packages "$venv"
numpy=$("$python" -I -c 'import numpy; print(numpy.__version__)')
"$venv/bin/python" -m pip install --prefer-binary "numpy==$numpy" "${checkout}[mqtt,voice,web]"
"$venv/bin/python" -I -c 'import picamera2, lipread; lipread.LipReader()' ||
    refuse "the installation does not work; run $venv/bin/lipread doctor"

sudo ln -sf "$venv/bin/lipread" "$system/usr/local/bin/lipread"
if [ -f "$system/etc/systemd/system/lipread.service" ]; then
    sudo systemctl try-restart lipread
fi
if [[ " $(id -nG) " != *" video "* || " $(id -nG) " != *" audio "* ]]; then
    sudo usermod -aG video,audio "$(id -un)"
    echo "Log out and in again, to get access to the camera and the speaker."
fi
echo "lipread is installed. Face the camera and run: lipread doctor"
