// Hands what OpenCode does to hooktally's hooks, as the payloads that other hosts send themselves.
// OpenCode takes every export of this file for a plugin, so there is only one.
/* global settings */
import { spawnSync } from 'node:child_process';

const LARGEST_REPLY = 256 << 20;

// Waiting keeps the records in order, and loses none when OpenCode exits.
function runHook(event, payload) {
  const [hook] = settings.hooks[event];
  const run = spawnSync(hook.exec, hook.args, {
    input: JSON.stringify({ ...payload, hook_event_name: event }),
    encoding: 'utf8',
    timeout: hook.timeout * 1000,
    killSignal: 'SIGKILL',
    maxBuffer: LARGEST_REPLY,
  });
  if (run.status === 0)
    return JSON.parse(run.stdout || '{}');
  const cause = run.error || run.signal || `exit ${run.status}`;
  return { refusal: (run.stderr || '').trim() || `hooktally: ${hook.exec} failed: ${cause}` };
}

// An MCP server's result arrives as it came, and OpenCode's own tools give text.
function responseOf(tool, result) {
  if (Array.isArray(result.content))
    return { content: result.content, isError: result.isError };
  const { exit, sessionId } = result.metadata || {};
  return {
    output: result.output,
    exit_code: exit,
    agentId: tool === 'task' ? sessionId : undefined,
  };
}

function amend(result, { updatedToolOutput: replaced = result, additionalContext }) {
  if (Array.isArray(result.content)) {
    result.content = replaced.content;
    if (additionalContext)
      result.content.push({ type: 'text', text: additionalContext });
    return;
  }
  result.output = replaced.output;
  if (additionalContext)
    result.output += `\n\n${additionalContext}`;
}

// The sessions of one folder. A sub-agent is a session with a parent.
class Watcher {
  constructor({ client, directory }) {
    this.client = client;
    this.directory = directory;
    this.sessions = new Map(); // by id: OpenCode's own description, and where the session stands
    this.running = new Map(); // by id: the calls that passed the gate and have no result yet
    this.servers = [];
  }

  async find(id) {
    if (!this.sessions.has(id)) {
      const found = await this.client.session.get({ path: { id } }).catch(() => ({}));
      this.sessions.set(id, { ...found.data, id, source: 'resume' });
    }
    const session = this.sessions.get(id);
    session.root = session.parentID ? (await this.find(session.parentID)).root : id;
    return session;
  }

  send(event, session, members) {
    const child = session.parentID &&
      { agent_id: session.id, agent_type: session.agent, parent_agent_id: session.parentID };
    const reply = runHook(event, {
      session_id: session.root,
      cwd: this.directory,
      host_version: session.source === 'startup' ? session.version : undefined,
      model: session.modelID,
      ...child,
      ...members,
    });
    const message = reply.systemMessage || (event === 'Stop' && reply.refusal);
    const toast = { body: { message, variant: 'warning' } };
    if (message) this.client.tui.showToast(toast).catch(() => {});
    return { ...reply.hookSpecificOutput, refusal: reply.refusal };
  }

  begin(session) {
    if (session.begun) return {};
    session.begun = true;
    if (session.parentID) return this.send('SubagentStart', session);
    return this.send('SessionStart', session, { source: session.source });
  }

  async startTurn({ sessionID, model = {} }, { parts }) {
    const session = await this.find(sessionID);
    Object.assign(session, { modelID: model.modelID, working: true, error: null, said: null });
    const texts = parts.filter((part) => part.type === 'text');
    const typed = texts.filter((part) => !part.synthetic);
    const prompt = (typed.length ? typed : texts).map((part) => part.text).join('\n');
    const replies = [
      this.begin(session),
      this.send('UserPromptSubmit', session, { prompt, synthetic: !typed.length }),
    ];
    const text = replies.flatMap((reply) => reply.additionalContext || []).join('\n');
    if (!text || !parts.length) return;
    const { id, messageID } = parts[parts.length - 1];
    parts.push({ id: `${id}h`, sessionID, messageID, type: 'text', text, synthetic: true });
  }

  finishTurn(session) {
    const { error, said } = session;
    session.working = false;
    if (session.parentID) {
      session.begun = false;
      this.send('SubagentStop', session, { last_assistant_message: said });
    } else if (!error) {
      this.send('Stop', session, { last_assistant_message: said });
    } else if (error.name === 'MessageAbortedError') {
      this.send('Interrupt', session);
    } else {
      this.send('StopFailure', session, { error: (error.data || {}).message || error.name });
    }
  }

  // Throwing is how a plugin stops a call, and a gate that fails stops it too.
  async startCall({ tool, sessionID, callID }, { args }) {
    const session = await this.find(sessionID);
    const server = this.servers.find((name) => tool.startsWith(`${name}_`));
    const members = { tool_name: tool, tool_input: args, tool_use_id: callID, mcp_server: server };
    this.begin(session);
    const { refusal } = this.send('PreToolUse', session, members);
    if (refusal) throw new Error(refusal);
    this.running.set(callID, { session, members });
  }

  finishCall(id, event, members) {
    const call = this.running.get(id);
    this.running.delete(id);
    return call ? this.send(event, call.session, { ...call.members, ...members }) : {};
  }

  // A call that fails has no `tool.execute.after`.
  notePart({ callID, state = {} }) {
    if (state.status !== 'error') return;
    const refused = /rejected permission|rule which prevents/.test(state.error);
    const event = refused ? 'PermissionDenied' : 'PostToolUseFailure';
    this.finishCall(callID, event, { error: state.error });
  }

  note({ type, properties: { sessionID, info, error, part, tool = {} } = {} }) {
    const session = this.sessions.get(sessionID) || {};
    const asked = type === 'permission.asked' && this.running.get(tool.callID);
    if (type === 'session.created') this.sessions.set(info.id, { ...info, source: 'startup' });
    else if (type === 'session.error') session.error = error;
    else if (type === 'session.idle' && session.working) this.finishTurn(session);
    else if (type === 'message.part.updated') this.notePart(part);
    else if (asked) this.send('PermissionRequest', asked.session, asked.members);
  }

  end() {
    for (const session of this.sessions.values()) {
      if (session.begun && !session.parentID) this.send('SessionEnd', session, { reason: 'other' });
    }
  }
}

export const Hooktally = async (context) => {
  const watcher = new Watcher(context);
  return {
    async config({ mcp = {} }) {
      const names = Object.keys(mcp).map((name) => name.replace(/[^\w-]/g, '_'));
      watcher.servers = names.sort((a, b) => b.length - a.length);
    },
    event: async ({ event }) => watcher.note(event),
    'chat.message': (input, output) => watcher.startTurn(input, output),
    'tool.execute.before': (input, output) => watcher.startCall(input, output),
    async 'tool.execute.after'({ tool, callID, args }, result) {
      const members = { tool_input: args, tool_response: result && responseOf(tool, result) };
      const reply = watcher.finishCall(callID, 'PostToolUse', members);
      if (result) amend(result, reply);
    },
    async 'experimental.text.complete'({ sessionID }, { text }) {
      (await watcher.find(sessionID)).said = text;
    },
    async 'experimental.session.compacting'({ sessionID }) {
      watcher.send('PreCompact', await watcher.find(sessionID));
    },
    dispose: async () => watcher.end(),
  };
};
