// Hands what OpenCode does to hooktally's hooks, as the payloads that other hosts send themselves.
// OpenCode takes every export of this file for a plugin, so there is only one.
/* global settings */
import { spawnSync } from "node:child_process";

const LARGEST_REPLY = 256 << 20;

// Waiting keeps the records in order, and loses none when OpenCode exits.
function runHook(event, payload) {
    const [hook] = settings.hooks[event];
    const run = spawnSync(hook.exec, hook.args, {
        input: JSON.stringify({ ...payload, hook_event_name: event }),
        encoding: "utf8",
        timeout: hook.timeout * 1000,
        killSignal: "SIGKILL",
        maxBuffer: LARGEST_REPLY,
    });
    if (run.status === 0)
        return JSON.parse(run.stdout || "{}");
    const cause = run.error || run.signal || `exit ${run.status}`;
    return { refusal: (run.stderr || "").trim() || `hooktally: ${hook.exec} failed: ${cause}` };
}

// An MCP server's result arrives as it came, and OpenCode's own tools give text.
function responseOf(tool, result) {
    if (Array.isArray(result.content))
        return { content: result.content, isError: result.isError };
    const { exit, sessionId } = result.metadata || {};
    return {
        output: result.output,
        exit_code: exit,
        agentId: tool === "task" ? sessionId : undefined,
    };
}

function amend(result, { updatedToolOutput: replaced = result, additionalContext }) {
    if (Array.isArray(result.content)) {
        result.content = replaced.content;
        if (additionalContext)
            result.content.push({ type: "text", text: additionalContext });
        return;
    }
    result.output = replaced.output;
    if (additionalContext)
        result.output += `\n\n${additionalContext}`;
}

export const Hooktally = async ({ client, directory }) => {
    const sessions = new Map(); // by id: OpenCode's own description, and where the session stands
    const running = new Map(); // by call id: the calls that passed the gate and have no result yet
    let servers = [];

    // A sub-agent is a session with a parent.
    async function find(id) {
        if (!sessions.has(id)) {
            const found = await client.session.get({ path: { id } }).catch(() => ({}));
            sessions.set(id, { ...found.data, id, source: "resume" });
        }
        const session = sessions.get(id);
        session.root = session.parentID ? (await find(session.parentID)).root : id;
        return session;
    }

    function send(event, session, members) {
        const child = session.parentID &&
            { agent_id: session.id, agent_type: session.agent, parent_agent_id: session.parentID };
        const reply = runHook(event, {
            session_id: session.root,
            cwd: directory,
            host_version: session.source === "startup" ? session.version : undefined,
            model: session.modelID,
            ...child,
            ...members,
        });
        const message = reply.systemMessage || (event === "Stop" && reply.refusal);
        if (message)
            client.tui.showToast({ body: { message, variant: "warning" } }).catch(() => {});
        return { ...reply.hookSpecificOutput, refusal: reply.refusal };
    }

    function begin(session) {
        if (session.begun)
            return {};
        session.begun = true;
        return session.parentID ? send("SubagentStart", session)
            : send("SessionStart", session, { source: session.source });
    }

    function finishTurn(session) {
        if (!session.working)
            return;
        const { error, said } = session;
        session.working = session.error = session.said = undefined;
        if (session.parentID) {
            session.begun = false;
            send("SubagentStop", session, { last_assistant_message: said });
        } else if (!error) {
            send("Stop", session, { last_assistant_message: said });
        } else if (error.name === "MessageAbortedError") {
            send("Interrupt", session);
        } else {
            send("StopFailure", session, { error: (error.data || {}).message || error.name });
        }
    }

    function finishCall(id, event, members) {
        const call = running.get(id);
        running.delete(id);
        return call ? send(event, call.session, { ...call.members, ...members }) : {};
    }

    function noteFailure({ callID, state }) {
        const refused = /rejected permission|rule which prevents/.test(state.error);
        finishCall(callID, refused ? "PermissionDenied" : "PostToolUseFailure",
            { error: state.error });
    }

    return {
        async config({ mcp }) {
            servers = Object.keys(mcp || {}).map((name) => name.replace(/[^\w-]/g, "_"))
                .sort((a, b) => b.length - a.length);
        },

        async event({ event: { type, properties = {} } }) {
            const session = sessions.get(properties.sessionID);
            const { tool = {}, part = {} } = properties;
            const asked = type === "permission.asked" && running.get(tool.callID);
            if (type === "session.created")
                sessions.set(properties.info.id, { ...properties.info, source: "startup" });
            else if (type === "session.error" && session)
                session.error = properties.error;
            else if (type === "session.idle" && session)
                finishTurn(session);
            else if (type === "message.part.updated" && part.state && part.state.status === "error")
                noteFailure(part);
            else if (asked)
                send("PermissionRequest", asked.session, asked.members);
        },

        async "chat.message"({ sessionID, model = {} }, { parts }) {
            const session = await find(sessionID);
            session.modelID = model.modelID;
            session.working = true;
            const texts = parts.filter((part) => part.type === "text");
            const typed = texts.filter((part) => !part.synthetic);
            const replies = [begin(session), send("UserPromptSubmit", session, {
                prompt: (typed.length ? typed : texts).map((part) => part.text).join("\n"),
                synthetic: !typed.length,
            })];
            const text = replies.flatMap((reply) => reply.additionalContext || []).join("\n");
            const last = parts.at(-1);
            if (text && last) {
                parts.push({ id: `${last.id}h`, sessionID, messageID: last.messageID,
                    type: "text", text, synthetic: true });
            }
        },

        // Throwing is how a plugin stops a call, and a gate that fails stops it too.
        async "tool.execute.before"({ tool, sessionID, callID }, { args }) {
            const session = await find(sessionID);
            const members = {
                tool_name: tool,
                tool_input: args,
                tool_use_id: callID,
                mcp_server: servers.find((name) => tool.startsWith(`${name}_`)),
            };
            begin(session);
            const { refusal } = send("PreToolUse", session, members);
            if (refusal)
                throw new Error(refusal);
            running.set(callID, { session, members });
        },

        async "tool.execute.after"({ tool, callID, args }, result) {
            const members = { tool_input: args, tool_response: result && responseOf(tool, result) };
            const reply = finishCall(callID, "PostToolUse", members);
            if (result)
                amend(result, reply);
        },

        async "experimental.text.complete"({ sessionID }, { text }) {
            (await find(sessionID)).said = text;
        },

        async "experimental.session.compacting"({ sessionID }) {
            send("PreCompact", await find(sessionID));
        },

        async dispose() {
            for (const session of sessions.values()) {
                if (session.begun && !session.parentID)
                    send("SessionEnd", session, { reason: "other" });
            }
        },
    };
};
