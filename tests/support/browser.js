/* Starts the Chromium or Firefox on PATH, or the one that $CHROMIUM or $FIREFOX names, with no
 * traffic of its own. */
'use strict';
const {execSync} = require('child_process');
const {chromium, firefox} = require('playwright-core');

const found = (search) => execSync(search).toString().trim();

const LAUNCHERS = {
  chromium: () => chromium.launch({
    executablePath: process.env.CHROMIUM || found('command -v chromium'),
    chromiumSandbox: process.getuid() !== 0,
    args: ['--disable-gpu', '--disable-quic', '--no-first-run', '--disable-background-networking',
      '--disable-component-update', '--disable-sync'],
  }),
  // This channel drives a stock Firefox, through WebDriver BiDi.
  firefox: () => firefox.launch({
    channel: 'moz-firefox',
    executablePath: process.env.FIREFOX || found('command -v firefox-esr || command -v firefox'),
    firefoxUserPrefs: {'network.dns.disabled': true, 'dom.ipc.processPrelaunch.enabled': false},
  }),
};

exports.launch = (name = 'chromium') => LAUNCHERS[name]();
