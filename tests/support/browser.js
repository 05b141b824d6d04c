/* Starts the Chromium on PATH, or the one that $CHROMIUM names, with no traffic of its own. */
'use strict';
const {execSync} = require('child_process');
const {chromium} = require('playwright-core');

exports.launch = () => chromium.launch({
  executablePath: process.env.CHROMIUM || execSync('command -v chromium').toString().trim(),
  chromiumSandbox: process.getuid() !== 0,
  args: ['--disable-gpu', '--disable-quic', '--no-first-run', '--disable-background-networking',
    '--disable-component-update', '--disable-sync'],
});
