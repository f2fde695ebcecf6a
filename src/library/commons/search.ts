import { z } from 'zod';
import type { CommonsClient } from './client.js';

const PAGE_SIZE = 20;
const MOST_REQUESTS = 25;

const derivativeSchema = z.object({
  src: z.string(),
  type: z.string().default(''),
  height: z.coerce.number().default(0),
  bandwidth: z.coerce.number().optional(),
  transcodekey: z.string().optional(),
});

const infoSchema = z.object({
  url: z.string().optional(),
  descriptionurl: z.string().optional(),
  mediatype: z.string().optional(),
  size: z.number().optional(),
  sha1: z.string().optional(),
  height: z.number().default(0),
  duration: z.coerce.number().optional(),
  derivatives: z.array(derivativeSchema).default([]),
  // PHP writes an empty object as [].
  extmetadata: z.record(z.string(), z.object({ value: z.unknown() })).catch({}),
});

const pageSchema = z.object({
  pageid: z.int(),
  title: z.string(),
  index: z.number().optional(),
  videoinfo: z.array(infoSchema).optional().catch(undefined),
});

const replySchema = z.object({
  batchcomplete: z.unknown().optional(),
  continue: z.record(z.string(), z.union([z.string(), z.number()])).optional(),
  query: z.object({ pages: z.array(pageSchema).default([]) }).optional(),
});

export type CommonsPage = z.infer<typeof pageSchema>;
export type VideoInfo = z.infer<typeof infoSchema>;

/** The videos that match a phrase, best first. More are asked for only as they are needed. */
export async function* searchVideos(client: CommonsClient, phrase: string): AsyncGenerator<CommonsPage> {
  const request = {
    action: 'query',
    format: 'json',
    formatversion: 2,
    maxlag: 5,
    generator: 'search',
    gsrnamespace: 6,
    gsrlimit: PAGE_SIZE,
    gsrsearch: `"${phrase.replace(/["\\]/g, ' ')}" filetype:video`,
    prop: 'videoinfo',
    viprop: 'url|size|mime|mediatype|sha1|derivatives|extmetadata',
  };
  const batch = new Map<number, CommonsPage>();
  let continuation: object | undefined = {};
  for (let requests = 0; continuation && requests < MOST_REQUESTS; requests++) {
    const { data: reply, error } = replySchema.safeParse(await client.query({ ...request, ...continuation }));
    if (!reply) throw new Error(`the search's reply has an unexpected ${error.issues[0]!.path.join('.')}`);
    continuation = reply.continue;
    // Until a batch is complete, its pages come again with other fields.
    for (const page of reply.query?.pages ?? []) {
      const earlier = batch.get(page.pageid);
      batch.set(page.pageid, { ...earlier, ...page, videoinfo: page.videoinfo ?? earlier?.videoinfo });
    }
    if (continuation && reply.batchcomplete === undefined) continue;
    yield* [...batch.values()].sort((a, b) => (a.index ?? 0) - (b.index ?? 0));
    batch.clear();
  }
}
