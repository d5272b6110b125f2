"""As much of the Hub as the real client needs to push and to download, on loopback."""

import base64
import hashlib
import json
import re
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

OWNER, TOKEN = "owner", "hf_stand_in"


@contextmanager
def serving(respond):
    """The URL of a server on which `respond(method, path, headers, body)` gives a status, a body and headers."""

    class Handler(BaseHTTPRequestHandler):
        def handle_any(self):
            sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            status, body, headers = respond(self.command, urlsplit(self.path).path, self.headers, sent)
            if not isinstance(body, bytes):
                body, headers = json.dumps(body).encode(), headers | {"Content-Type": "application/json"}
            self.send_response(status)
            for name, value in (headers | {"Content-Length": len(body)}).items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(b"" if self.command == "HEAD" else body)

        do_GET = do_HEAD = do_POST = do_PUT = handle_any

        def log_message(self, *args):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


@dataclass
class Repo:
    """`refs` maps a branch to a commit, and `commits` maps that to its message and files."""

    private: bool = False
    refs: dict = field(default_factory=lambda: {"main": "0" * 40})
    commits: dict = field(default_factory=lambda: {"0" * 40: ("initial commit", {})})

    def files(self, revision="main"):
        return self.commits[self.refs.get(revision, revision)][1]


def refuse(status, message, code=""):
    return status, {"error": message}, {"X-Error-Code": code}


class StandInHub:
    """`repos` is by name, with `spaces/` before that of a Space. TOKEN may write to OWNER's alone.

    `failing_once` holds the files whose next download fails, each as /OWNER/NAME/resolve/FILE.
    """

    def __init__(self):
        self.url, self.repos, self.blobs, self.commits_fail = "", {}, {}, False
        self.requests, self.failing_once, self.paid_plan = [], set(), True

    def __call__(self, method, path, headers, body):
        self.requests.append(path)
        if method == "GET" and (file := re.sub(r"/resolve/[^/]+", "/resolve", path)) in self.failing_once:
            self.failing_once.remove(file)
            return refuse(400, "The connection was lost")
        signed_in = headers.get("Authorization") == f"Bearer {TOKEN}"
        if path == "/api/validate-yaml":
            bad = "license: made-up" in json.loads(body)["content"]
            return (400, {"errors": [{"message": "license is not known"}]}, {}) if bad else (200, {}, {})
        if path == "/api/repos/create":
            return self.create(json.loads(body)) if signed_in else refuse(401, "Invalid credentials")
        if path.startswith("/lfs/"):
            self.blobs[path[5:]] = body
            return 200, {}, {}
        found = re.fullmatch(r"/(?:api/)?(?:models/)?((?:spaces/)?[^/]+/[^/]+?)(?:\.git)?(?:/([^/]+)(?:/(.*))?)?", path)
        repo = self.repos.get(found[1]) if found else None
        if repo is None or (repo.private and not signed_in):
            return refuse(404, "Repository not found", "RepoNotFound")
        name, action, rest = found.groups()
        if (method == "POST" or action == "auth-check") and not (signed_in and name.split("/")[-2] == OWNER):
            return refuse(403, "You may not write here")
        return self.act(name, repo, action or "revision", rest or "main", body)

    def create(self, request):
        owner = request.get("organization") or OWNER
        if owner != OWNER:
            return refuse(403, "You may not create a repository in this namespace")
        name = f"{'spaces/' if request.get('type') == 'space' else ''}{owner}/{request['name']}"
        if request.get("sdk") == "gradio" and not self.paid_plan:
            return refuse(402, "Payment required")
        status = 409 if name in self.repos else 200
        self.repos.setdefault(
            name, Repo(private=request.get("visibility") == "private" or bool(request.get("private")))
        )
        return status, {"url": f"{self.url}/{name}"}, {}

    def act(self, name, repo, action, rest, body):
        revision, _, file = (unquote(part) for part in rest.partition("/"))
        if action == "auth-check":
            return 200, {}, {}
        if action == "branch":
            repo.refs.setdefault(revision, repo.refs["main"])
            return 200, {}, {}
        if action == "info":
            wanted = json.loads(body)["objects"]
            objects = [item | {"actions": {"upload": {"href": f"{self.url}/lfs/{item['oid']}"}}} for item in wanted]
            return 200, {"objects": objects}, {}
        if (sha := repo.refs.get(revision, revision)) not in repo.commits:
            return refuse(404, "Revision not found", "RevisionNotFound")
        files = repo.files(sha)
        if action == "revision":
            siblings = [{"rfilename": path} for path in files]
            return (
                200,
                {"id": name.removeprefix("spaces/"), "sha": sha, "private": repo.private, "siblings": siblings},
                {},
            )
        if action == "tree":
            listed = [
                {"type": "file", "path": p, "size": len(files[p]), "oid": sha} for p in files if p.startswith(file)
            ]
            return 200, listed, {}
        if action == "preupload":
            paths = [item["path"] for item in json.loads(body)["files"]]
            modes = {path: "lfs" if path.endswith(".safetensors") else "regular" for path in paths}
            return 200, {"files": [{"path": p, "uploadMode": m, "shouldIgnore": False} for p, m in modes.items()]}, {}
        if action == "commit":
            return refuse(400, "Storage is full") if self.commits_fail else self.commit(name, repo, revision, body)
        if file not in files:
            return 404, {"error": "Entry not found"}, {"X-Error-Code": "EntryNotFound", "X-Repo-Commit": sha}
        return 200, files[file], {"ETag": f'"{hashlib.sha256(files[file]).hexdigest()}"', "X-Repo-Commit": sha}

    def commit(self, name, repo, branch, body):
        files = dict(repo.files(branch))
        header, *changes = map(json.loads, body.splitlines())
        for change in changes:
            kind, value = change["key"], change["value"]
            if kind == "deletedFile":
                del files[value["path"]]
            else:
                files[value["path"]] = (
                    base64.b64decode(value["content"]) if kind == "file" else self.blobs[value["oid"]]
                )
        sha = repo.refs[branch] = hashlib.sha1(body + repo.refs[branch].encode()).hexdigest()
        repo.commits[sha] = header["value"]["summary"], files
        return 200, {"commitOid": sha, "commitUrl": f"{self.url}/{name}/commit/{sha}"}, {}
