import { CALLBACK_PATH } from "../../dashboard/paths.ts";
import { EVENTS, PERMISSIONS } from "../../github/permissions.ts";

export function webhookUrlOf(workerUrl: string): string {
  return `${workerUrl}/webhook`;
}

export function manifestFor(name: string, workerUrl: string): object {
  return {
    name,
    description: "Verifies the claims in a code owner's sign-off checklist.",
    url: workerUrl,
    hook_attributes: { url: webhookUrlOf(workerUrl), active: true },
    callback_urls: [workerUrl + CALLBACK_PATH],
    public: false,
    default_permissions: PERMISSIONS,
    default_events: EVENTS,
  };
}
