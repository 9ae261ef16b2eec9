// Runs the package under Pyodide. The first message names its files; each later one is a job.

const STARTING = `
import sys
from pathlib import Path
sys.path[:0] = ["/site/home", "/site/libraries.zip"]
from treedrill.bank.search import use_banks
from treedrill.practice.engine import load_engine
use_banks(sorted(Path("/site/home").glob("banks/*")))
load_engine(Path("/site/home/quizzes.json").read_bytes()).answer`;

let received = 0;

async function download(address, of) {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`${response.status} for ${address}`);
  const counter = new TransformStream({
    transform(chunk, onward) {
      postMessage({ share: (received += chunk.length) / of });
      onward.enqueue(chunk);
    },
  });
  const stream = response.body.pipeThrough(counter).pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).arrayBuffer();
}

async function startPython({ base, archives, bytes, loader, module, lock }) {
  const at = (address) => new URL(address, base).href;
  const [{ loadPyodide }, { default: createPyodideModule }, wasm, standard, libraries, home] =
    await Promise.all([
      import(at(loader)),
      import(at(module)),
      ...["wasm", "standard", "libraries", "home"].map((name) => download(at(archives[name]), bytes)),
    ]);
  // Pyodide asks for two files by name. From here on, nothing in this worker fetches anything.
  const held = { "pyodide.asm.wasm": wasm, "python_stdlib.zip": standard };
  self.fetch = async (address) => {
    const body = held[String(address).split("/").at(-1)];
    return new Response(body, { status: body ? 200 : 404, headers: { "Content-Type": "application/wasm" } });
  };
  const pyodide = await loadPyodide({ indexURL: base, lockFileContents: lock, createPyodideModule });
  pyodide.unpackArchive(home, "zip", { extractDir: "/site/home" });
  pyodide.FS.writeFile("/site/libraries.zip", new Uint8Array(libraries), { canOwn: true });
  return pyodide.runPython(STARTING);
}

self.onmessage = async ({ data }) => {
  try {
    const answer = await startPython(data);
    self.onmessage = ({ data: request }) => {
      try {
        postMessage({ reply: JSON.parse(answer(JSON.stringify(request))) });
      } catch (error) {
        postMessage({ reply: { error: `treedrill failed on this: ${error.message.trim().split("\n").at(-1)}` } });
      }
    };
    postMessage({ ready: true });
  } catch (error) {
    postMessage({ failure: error.message });
  }
};
