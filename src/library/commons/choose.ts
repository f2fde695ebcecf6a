// Whether a file on Commons may be used, how to credit it, and which of its versions to download.
import { parse } from 'node-html-parser';
import { creditText } from '../../fvid/credit.js';
import type { Credit } from '../../fvid/footage.js';
import type { CommonsPage, VideoInfo } from './search.js';

const DURATION_S = { least: 4, most: 600 };
/** CC0, public domain, CC BY and CC BY-SA, in any version or port. Not NC or ND. */
const FREE_LICENCE =
  /^(cc0(-[\d.]+)?|cc-zero|pd(-.*)?|public-domain(-mark.*)?|cc-by(-sa)?-\d\.\d(-(?!n[cd]\b)[a-z]{2,8})?)$/;

export interface Limits {
  height: number;
  mostBytes: number;
}

export interface Choice {
  url: string;
  /** Known for the original only. */
  sha1: string | null;
  credit: Credit;
  /** Rights other than copyright that Commons warns of, such as `personality`. */
  restrictions: string | null;
}

/** Gives the reason instead, if the file is not to be used. */
export function chooseDownload({ title, videoinfo }: CommonsPage, limits: Limits): Choice | string {
  const info = videoinfo?.[0];
  if (!info || info.mediatype !== 'VIDEO') return 'not a video';
  const field = (name: string): string => plainText(String(info.extmetadata[name]?.value ?? ''));
  if (field('DeletionReason')) return 'nominated for deletion';
  const licence = field('LicenseShortName') || field('License');
  const code = (field('License') || licence).toLowerCase().replaceAll(' ', '-');
  if (!/^(false)?$/i.test(field('NonFree'))) return 'marked as not free';
  if (!FREE_LICENCE.test(code))
    return `its licence (${licence || 'none given'}) is not one that Fovea accepts`;
  const { duration } = info;
  if (duration && (duration < DURATION_S.least || duration > DURATION_S.most)) {
    return `it lasts ${Math.round(duration)} s, outside ${DURATION_S.least} to ${DURATION_S.most} s`;
  }
  const version = chooseVersion(info, limits);
  if (!version) return `no version of it is under ${limits.mostBytes / 1e6} MB`;
  return {
    ...version,
    credit: {
      title: field('ObjectName') || plainTitle(title),
      author: field('Attribution') || field('Artist') || field('Credit') || 'an unnamed author',
      licence,
      licenceUrl: webAddress(String(info.extmetadata.LicenseUrl?.value ?? '')),
      sourceUrl: webAddress(info.descriptionurl ?? ''),
    },
    restrictions: field('Restrictions') || null,
  };
}

export function plainTitle(title: string): string {
  return creditText(title.replace(/^File:|\.\w+$/g, ''));
}

/** The tallest that is not too tall, or else the least tall; of equals, the smallest file. */
function chooseVersion(
  info: VideoInfo,
  { height, mostBytes }: Limits,
): Pick<Choice, 'url' | 'sha1'> | undefined {
  const originalUrl = info.derivatives.find(({ transcodekey }) => !transcodekey)?.src ?? info.url;
  const versions = info.derivatives
    // Streaming manifests and their single tracks are no use alone.
    .filter(
      ({ transcodekey, type }) =>
        transcodekey && type.startsWith('video/') && !/\.video\./.test(transcodekey),
    )
    .map(({ src, height, bandwidth = 0 }) => ({
      url: src,
      sha1: null as string | null,
      height,
      bytes: (bandwidth * (info.duration ?? 0)) / 8,
    }));
  if (originalUrl)
    versions.push({ url: originalUrl, sha1: info.sha1 ?? null, height: info.height, bytes: info.size ?? 0 });
  const misfit = (version: { height: number }): number =>
    version.height <= height ? height - version.height : version.height;
  const [best] = versions
    .filter(({ bytes }) => bytes <= mostBytes)
    .sort((a, b) => misfit(a) - misfit(b) || a.bytes - b.bytes);
  return best && { url: best.url, sha1: best.sha1 };
}

function plainText(html: string): string {
  const root = parse(html);
  for (const element of root.querySelectorAll('script, style, [style]')) {
    const isShown = element.hasAttribute('style') && !/display:\s*none/.test(element.getAttribute('style')!);
    if (!isShown) element.remove();
  }
  return creditText(root.structuredText);
}

function webAddress(text: string): string | null {
  const url = URL.parse(text.replace(/^\/\//, 'https://'));
  return url && ['http:', 'https:'].includes(url.protocol) ? url.href : null;
}
