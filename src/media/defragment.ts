import { FormatContext } from 'node-av/lib';
import { check, newPacket } from './av.js';

/** Copies a fragmented MP4 as an ordinary one with its index in front, which is what editors and web hosts expect. */
export function defragment(fromPath: string, toPath: string): void {
  const [input, output, packet] = [new FormatContext(), new FormatContext(), newPacket()];
  check(input.openInputSync(`file:${fromPath}`, null, null), `open ${fromPath}`);
  try {
    check(input.findStreamInfoSync(), `read ${fromPath}`);
    check(output.allocOutputContext2(null, 'mp4', `file:${toPath}`), 'start an MP4');
    const tracks = input.streams.map((from) => {
      const to = output.newStream(null);
      check(from.codecpar.copy(to.codecpar), 'copy a track');
      to.timeBase = from.timeBase;
      return { from, to };
    });
    check(output.openOutputSync(), `create ${toPath}`);
    check(output.setOption('movflags', '+faststart'), 'set movflags');
    check(output.writeHeaderSync(null), 'write the video');
    for (; input.readFrameSync(packet) >= 0; packet.unref()) {
      const { from, to } = tracks[packet.streamIndex]!;
      packet.rescaleTs(from.timeBase, to.timeBase);
      check(output.interleavedWriteFrameSync(packet), 'write the video');
    }
    check(output.writeTrailerSync(), 'write the video');
  } finally {
    packet.free();
    input.closeInputSync();
    output.closeOutputSync();
    output.freeContext();
  }
}
