// `list-tools.mjs ENTRY` starts a local server's entry with the official client, and prints the names of its tools.
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';

const client = new Client({ name: 'test', version: '1' });
await client.connect(new StdioClientTransport(JSON.parse(process.argv[2])));
const { tools } = await client.listTools();
console.log(JSON.stringify(tools.map(({ name }) => name)));
await client.close();
