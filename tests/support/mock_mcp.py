"""A scripted MCP server on standard input and output.

    mock_mcp.py TOOLS LOG

TOOLS is a JSON object from each tool's name to its answer: a string is the text, an object is the
whole result. Every tool takes any arguments. LOG gets {"name", "arguments"} for each call.
"""
import json
import sys


def result_of(method, parameters, tools):
    if method == "initialize":
        return {"protocolVersion": parameters["protocolVersion"], "capabilities": {"tools": {}},
                "serverInfo": {"name": "mock", "version": "1"}}
    if method == "tools/list":
        schema = {"type": "object", "properties": {}, "additionalProperties": True}
        return {"tools": [{"name": name, "description": name, "inputSchema": schema}
                          for name in tools]}
    if method == "tools/call":
        with open(sys.argv[2], "a") as log:
            print(json.dumps({key: parameters.get(key) for key in ("name", "arguments")}), file=log)
        answer = tools[parameters["name"]]
        if isinstance(answer, str):
            return {"content": [{"type": "text", "text": answer}]}
        return answer
    return {} if method == "ping" else None


def main():
    with open(sys.argv[1]) as file:
        tools = json.load(file)
    for request in map(json.loads, sys.stdin):
        if "id" not in request:
            continue
        result = result_of(request["method"], request.get("params"), tools)
        reply = ({"error": {"code": -32601, "message": "no such method"}} if result is None
                 else {"result": result})
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **reply}), flush=True)


if __name__ == "__main__":
    main()
