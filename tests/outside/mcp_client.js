// Uses a file server through the official SDK's client, and prints what each step saw.
//
//     node mcp_client.js FOLDER COMMAND...
const { pathToFileURL } = require('node:url');
const { Client } = require('@modelcontextprotocol/sdk/client/index.js');
const { StdioClientTransport } = require('@modelcontextprotocol/sdk/client/stdio.js');
const { ListRootsRequestSchema } = require('@modelcontextprotocol/sdk/types.js');

const [folder, command, ...args] = process.argv.slice(2);
const say = (step, saw) => console.log(JSON.stringify({ step, saw }));

async function main() {
  const client = new Client({ name: 'test', version: '1' }, { capabilities: { roots: {} } });
  client.onerror = (error) => say('protocol error', error.message);
  // The server is given no folder, so it has one only if its own request reached us.
  const roots = [{ uri: pathToFileURL(folder).href }];
  client.setRequestHandler(ListRootsRequestSchema, () => ({ roots }));
  const transport = new StdioClientTransport({ command, args, env: process.env, stderr: 'pipe' });
  const hasRoots = new Promise((resolve) =>
    transport.stderr.on('data', (text) => String(text).includes('Updated allowed') && resolve()));
  await client.connect(transport);
  await hasRoots;
  const call = (name, given) =>
    client.callTool({ name, arguments: given }).catch((error) => error.message);

  say('server', client.getServerVersion());
  say('ping', await client.ping());
  say('tools', (await client.listTools()).tools);
  say('list', await call('list_directory', { path: folder }));
  say('read', await Promise.all(['a.txt', 'large.txt', 'absent.txt', 'a.txt'].map((name) =>
    call('read_text_file', { path: `${folder}/${name}` }))));
  say('image', await call('read_media_file', { path: `${folder}/b.png` }));
  const edits = [{ oldText: 'one', newText: 'zwei ✓' }];
  const claim = process.env.CLAIM ? { _claim: JSON.parse(process.env.CLAIM) } : {};
  say('edit', await call('edit_file', { path: `${folder}/a.txt`, edits, ...claim }));
  say('guess', await call('edit_file', { path: `${folder}/guess.txt`, edits, ...claim }));
  say('unknown', await call('no_such_tool', {}));
  await client.close();
}

main();
