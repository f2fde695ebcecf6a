import { AV_BUFFERSRC_FLAG_KEEP_REF } from 'node-av/constants';
import { avChannelLayoutDescribe, type FilterContext, FilterGraph, type Frame } from 'node-av/lib';
import { check, newFrame, received } from './av.js';

/** A chain of FFmpeg filters, built from its first frame and again whenever the frames change shape. */
export class FilterChain {
  private built: { shape: string; graph: FilterGraph; source: FilterContext; sink: FilterContext } | null =
    null;

  private spare = newFrame();

  /** `timeBase` is the unit of the frames' timestamps, such as `1/30`. */
  constructor(
    private readonly timeBase: string,
    private readonly describe: (frame: Frame) => string[],
  ) {}

  /** The caller keeps `frame`, and frees what comes out. */
  push(frame: Frame): Frame[] {
    const shape = frame.isVideo() ? pictureShape(frame) : soundShape(frame);
    const left = this.built && this.built.shape !== shape ? this.finish() : [];
    this.built ??= this.build(shape, frame);
    check(this.built.source.buffersrcAddFrameSync(frame, AV_BUFFERSRC_FLAG_KEEP_REF), 'filter a frame');
    return [...left, ...this.drain(this.built.sink)];
  }

  /** Gives up the frames still held, and frees the filters. */
  finish(): Frame[] {
    if (!this.built) return [];
    const { graph, source, sink } = this.built;
    this.built = null;
    source.buffersrcAddFrameSync(null);
    const frames = this.drain(sink);
    graph.free();
    return frames;
  }

  private build(shape: string, frame: Frame): NonNullable<FilterChain['built']> {
    const kind = frame.isVideo() ? 'buffer' : 'abuffer';
    const graph = new FilterGraph();
    graph.alloc();
    // Codecs already keep the cores busy, and slices of small pictures cost more than they save.
    graph.nbThreads = 1;
    const chain = [
      `${kind}@in=${shape}:time_base=${this.timeBase}`,
      ...this.describe(frame),
      `${kind}sink@out`,
    ];
    check(graph.parse2(chain.join(',')), 'build filters');
    check(graph.configSync(), 'set up filters');
    return {
      shape,
      graph,
      source: graph.getFilter(`${kind}@in`)!,
      sink: graph.getFilter(`${kind}sink@out`)!,
    };
  }

  private drain(sink: FilterContext): Frame[] {
    const frames: Frame[] = [];
    while (received(sink.buffersinkGetFrameSync(this.spare), 'filter a frame')) {
      frames.push(this.spare);
      this.spare = newFrame();
    }
    return frames;
  }
}

function pictureShape({ width, height, format, colorSpace, colorRange }: Frame): string {
  return `video_size=${width}x${height}:pix_fmt=${format}:colorspace=${colorSpace}:range=${colorRange}`;
}

function soundShape({ sampleRate, format, channelLayout }: Frame): string {
  const layout = avChannelLayoutDescribe(channelLayout);
  return `sample_rate=${sampleRate}:sample_fmt=${format}:channel_layout='${layout}'`;
}
