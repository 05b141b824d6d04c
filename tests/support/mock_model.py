"""A scripted stand-in for the model APIs of the hosts, on loopback.

    mock_model.py SCRIPT LOG PORT_FILE

SCRIPT is a JSON object of named lists of turns. A conversation plays the list that the last
[[name]] in its user messages names, one turn a request, and answers "Done." after the last.
A turn is a step or a list of steps, which are then parallel. A step is one of

    "text"                             the model says this
    {"bash": "COMMAND"}                short for the Bash tool
    {"agent": "NAME"}                  starts a sub-agent that plays the list NAME
    {"tool": "Read", "input": {...}}   Claude Code's names are translated; others go as they are
    {"error": 400}                     the request fails with this status

LOG gets one line a request: {"script", "user": [texts], "results": [texts], "body", ...}.
As a proxy it refuses everything, so a host that is pointed at it reaches nothing else.
"""
import itertools
import json
import os
import re
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

numbers = itertools.count(1)


def texts_of(content):
    if isinstance(content, str):
        return [content]
    return [part[key] for part in content or [] for key in ("text", "encrypted_content")
            if isinstance(part, dict) and key in part]


def renamed(fields, **names):
    return {names.get(key, key): value for key, value in fields.items()}


class Anthropic:
    def read(self, body):
        user, results = [], []
        for message in body["messages"]:
            if message["role"] != "assistant":
                user += texts_of(message["content"])
                results += ["\n".join(texts_of(part.get("content"))) for part in message["content"]
                            if isinstance(part, dict) and part["type"] == "tool_result"]
        return user, results

    def call(self, tool, fields):
        return tool, fields

    def events(self, text, calls):
        number = next(numbers)
        usage = {"input_tokens": 100, "output_tokens": 20}
        yield {"type": "message_start", "message": {
            "id": f"msg_{os.getpid()}_{number}", "type": "message", "role": "assistant",
            "model": "mock", "content": [], "usage": usage}}
        blocks = [({"type": "text", "text": ""}, {"type": "text_delta", "text": text})] * bool(text)
        blocks += [({"type": "tool_use", "id": f"toolu_{call_id}", "name": tool, "input": {}},
                    {"type": "input_json_delta", "partial_json": json.dumps(fields)})
                   for call_id, tool, fields in calls]
        for index, (block, delta) in enumerate(blocks):
            yield {"type": "content_block_start", "index": index, "content_block": block}
            yield {"type": "content_block_delta", "index": index, "delta": delta}
            yield {"type": "content_block_stop", "index": index}
        yield {"type": "message_delta", "usage": usage,
               "delta": {"stop_reason": "tool_use" if calls else "end_turn"}}
        yield {"type": "message_stop"}


class OpenCode(Anthropic):
    def call(self, tool, fields):
        if tool == "Bash":
            return "bash", {"description": "A step", **fields}
        if tool == "Agent":
            return "task", {"subagent_type": "general", "description": fields["description"],
                            "prompt": fields["prompt"]}
        if tool in ("Read", "Write", "Edit"):
            return tool.lower(), renamed(fields, file_path="filePath", old_string="oldString",
                                         new_string="newString")
        return re.sub(r"^mcp__(.+?)__", r"\1_", tool), fields


class Responses:
    def read(self, body):
        user, results = [], []
        for item in body["input"]:
            if item.get("type", "").endswith("_output"):
                results.append("\n".join(texts_of(item["output"])))
            elif item.get("role") != "assistant":
                user += texts_of(item.get("content"))
        return user, results

    def call(self, tool, fields):
        if tool == "Bash":
            return "exec_command", {"cmd": fields["command"], "login": False}
        if tool == "Write":
            lines = "".join(f"+{line}\n" for line in fields["content"].splitlines())
            return self.patch(f"*** Add File: {fields['file_path']}\n{lines}")
        if tool == "Edit":
            return self.patch(f"*** Update File: {fields['file_path']}\n@@\n"
                              f"-{fields['old_string']}\n+{fields['new_string']}\n")
        if tool == "Agent":
            return "collaboration.spawn_agent", {"task_name": "child", "message": fields["prompt"]}
        return re.sub(r"^(mcp__.+?)__", r"\1.", tool), fields

    def patch(self, hunks):
        return "apply_patch", f"*** Begin Patch\n{hunks}*** End Patch\n"

    def item(self, call_id, tool, fields):
        namespace, _, name = tool.rpartition(".")
        item = {"call_id": f"call_{call_id}", "name": name}
        if namespace:
            item["namespace"] = namespace
        if isinstance(fields, str):
            return {**item, "type": "custom_tool_call", "input": fields}
        return {**item, "type": "function_call", "arguments": json.dumps(fields)}

    def events(self, text, calls):
        response = {"id": f"resp_{next(numbers)}"}
        yield {"type": "response.created", "response": response}
        items = [{"type": "message", "role": "assistant", "id": f"msg_{next(numbers)}",
                  "content": [{"type": "output_text", "text": text}]}] * bool(text)
        for item in items + [self.item(*call) for call in calls]:
            yield {"type": "response.output_item.done", "item": item}
        usage = {"input_tokens": 100, "output_tokens": 20, "total_tokens": 120}
        yield {"type": "response.completed", "response": {**response, "usage": usage}}


class Gemini:
    def read(self, body):
        parts = [part for content in body["contents"] if content.get("role") == "user"
                 for part in content["parts"]]
        return texts_of(parts), [json.dumps(part["functionResponse"]["response"])
                                 for part in parts if "functionResponse" in part]

    def call(self, tool, fields):
        if tool == "Agent":
            return "invoke_agent", {"agent_name": "generalist", "prompt": fields["prompt"]}
        if tool == "Edit":
            return "replace", {"instruction": "Edit.", **fields}
        names = {"Bash": "run_shell_command", "Read": "read_file", "Write": "write_file"}
        return names.get(tool, tool.replace("__", "_")), fields

    def events(self, text, calls):
        parts = [{"text": text}] * bool(text)
        parts += [{"functionCall": {"name": tool, "args": fields}} for _, tool, fields in calls]
        yield {"candidates": [{"content": {"role": "model", "parts": parts},
                               "finishReason": "STOP"}],
               "usageMetadata": {"promptTokenCount": 100, "totalTokenCount": 120}}


class Chat:
    def read(self, body):
        def said(role):
            return [text for message in body["messages"] if message["role"] == role
                    for text in texts_of(message.get("content"))]
        return said("user"), said("tool")

    def call(self, tool, fields):
        if tool == "Bash":
            return "bash", {"description": "A step", **fields}
        if tool == "Agent":
            return "task", {"name": "child", "agent_type": "general-purpose", "mode": "sync",
                            "description": fields["description"], "prompt": fields["prompt"]}
        names = {"Read": "view", "Write": "create", "Edit": "edit"}
        if tool in names:
            return names[tool], renamed(fields, file_path="path", content="file_text",
                                        old_string="old_str", new_string="new_str")
        return re.sub(r"^mcp__(.+?)__", r"\1-", tool), fields

    def events(self, text, calls):
        chunk = {"id": f"chat_{next(numbers)}", "object": "chat.completion.chunk", "model": "mock",
                 "created": 0}
        delta = {"role": "assistant", "content": text}
        if calls:
            delta["tool_calls"] = [
                {"index": index, "id": f"call_{call_id}", "type": "function",
                 "function": {"name": tool, "arguments": json.dumps(fields)}}
                for index, (call_id, tool, fields) in enumerate(calls)]
        yield {**chunk, "choices": [{"index": 0, "delta": delta, "finish_reason": None}]}
        yield {**chunk, "usage": {"prompt_tokens": 100, "completion_tokens": 20},
               "choices": [{"index": 0, "delta": {},
                            "finish_reason": "tool_calls" if calls else "stop"}]}


APIS = {"/opencode/messages": OpenCode(), "/v1/messages": Anthropic(),
        "/v1/responses": Responses(),
        ":streamGenerateContent": Gemini(), "/v1/chat/completions": Chat()}


def tool_step(step):
    if "bash" in step:
        return "Bash", {"command": step["bash"]}
    if "agent" in step:
        return "Agent", {"description": "A task", "prompt": f"Do [[{step['agent']}]]",
                         "subagent_type": "general-purpose",
                         "run_in_background": step.get("background", False)}
    return step["tool"], step.get("input", {})


class Handler(BaseHTTPRequestHandler):
    lock = threading.Lock()

    def log_message(self, *_):
        pass

    def answer(self, status, content_type, text):
        data = text.encode()
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def refuse(self, status=404):
        error = {"type": "error", "error": {"type": "invalid_request_error", "message": "mock"}}
        self.answer(status, "application/json", json.dumps(error))

    do_GET = do_HEAD = do_CONNECT = refuse

    def next_turn(self, api, body):
        user, results = api.read(body)
        name = (re.findall(r"\[\[([\w-]+)\]\]", "\n".join(user)) or [None])[-1]
        offers_tools = bool(body.get("tools")) or isinstance(api, Responses)
        with self.lock, open(sys.argv[2], "a") as log:
            print(json.dumps({"script": name, "user": user, "results": results, "body": body,
                              "offers_tools": offers_tools}), file=log)
            if user and "<summary>" in user[-1] and "<analysis>" in user[-1]:
                return f"<summary>Work so far on [[{name}]].</summary>"
            turns = self.server.script.get(name)
            return turns.pop(0) if turns and offers_tools else "Done."

    def do_POST(self):
        data = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        path = self.path.partition("?")[0]
        api = next((api for ending, api in APIS.items() if path.endswith(ending)), None)
        if not api:
            return self.refuse()
        turn = self.next_turn(api, json.loads(data))
        text, calls = "", []
        for step in turn if isinstance(turn, list) else [turn]:
            if isinstance(step, str):
                text += step
            elif "error" in step:
                return self.refuse(step["error"])
            else:
                calls.append((f"{os.getpid()}_{next(numbers)}", *api.call(*tool_step(step))))
        stream = "".join((f"event: {event['type']}\n" if "type" in event else "")
                         + f"data: {json.dumps(event)}\n\n" for event in api.events(text, calls))
        self.answer(200, "text/event-stream", stream + "data: [DONE]\n\n" * isinstance(api, Chat))


def main():
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    with open(sys.argv[1]) as script:
        server.script = json.load(script)
    with open(sys.argv[3], "w") as port_file:
        print(server.server_port, file=port_file)
    server.serve_forever()


if __name__ == "__main__":
    main()
