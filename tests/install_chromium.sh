#!/bin/sh
# Make sure that the browser tests have a Chromium: the one on PATH, else Playwright's, else Debian's.
# Usage: install_chromium.sh PYTHON
set -eu
python=$1

can_use_apt() { [ "$(id -u)" = 0 ] && command -v apt-get >/dev/null; }

if command -v chromium >/dev/null; then
  exit
elif "$python" -m playwright install --only-shell chromium; then
  # A bare Linux lacks the libraries that Playwright's build needs.
  if can_use_apt; then "$python" -m playwright install-deps chromium; fi
elif can_use_apt; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends chromium fonts-dejavu-core
else
  echo "Chromium could not be downloaded. Install it so that 'chromium' is on PATH, and try again." >&2
  exit 1
fi
