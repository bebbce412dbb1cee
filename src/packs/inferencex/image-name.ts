export const DOCKER_HUB = "docker.io";

export interface ImageName {
  host: string;
  /** Such as `vllm/vllm-openai`. */
  name: string;
  tag: string | null;
  digest: string | null;
}

const HUB_HOSTS = /^(?:index|registry-1|registry\.hub)\.docker\.(?:io|com)$/;
const REFERENCE =
  /^(?<path>\w[\w.-]*(?::\d+(?=\/))?(?:\/\w[\w.-]*)*)(?::(?<tag>\w[\w.+-]*))?(?:@(?<digest>\w+:[0-9a-f]+))?$/;

/** Reads an image as Docker and Enroot write it; null for anything else, such as the path of a file. */
export function parseImage(written: string): ImageName | null {
  const found = REFERENCE.exec(
    written
      .trim()
      .replace(/^docker:\/\//, "")
      .replace("#", "/"),
  )?.groups;
  if (!found?.path) return null;
  const [first = "", ...rest] = found.path.split("/");
  const hasHost = rest.length > 0 && (/[.:]/.test(first) || first === "localhost");
  const host = hasHost ? first.toLowerCase().replace(HUB_HOSTS, DOCKER_HUB) : DOCKER_HUB;
  const name = (hasHost ? rest : [first, ...rest]).join("/");
  return {
    host,
    name: host === DOCKER_HUB && !name.includes("/") ? `library/${name}` : name,
    tag: found.tag ?? null,
    digest: found.digest ?? null,
  };
}
