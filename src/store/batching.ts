import { type Command, Redis } from 'ioredis';

/** For a connection that many jobs share. What they send in one turn of the event loop goes in one write. */
export class BatchingRedis extends Redis {
  override sendCommand(command: Command, stream?: Parameters<Redis['sendCommand']>[1]): unknown {
    if (this.status === 'ready' && !this.stream.writableCorked) {
      const socket = this.stream;
      socket.cork();
      setImmediate(() => socket.uncork());
    }
    return super.sendCommand(command, stream);
  }
}
