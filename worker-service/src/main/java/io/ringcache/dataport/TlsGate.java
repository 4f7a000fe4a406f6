package io.ringcache.dataport;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.channel.socket.SocketChannel;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.stream.ChunkedWriteHandler;
import io.ringcache.s3.S3Error;
import io.ringcache.trust.ServerTls;

/** Starts TLS at a connection's first byte, so that a silent one costs no engine. */
final class TlsGate extends ChannelInboundHandlerAdapter {
  private static final byte HANDSHAKE_RECORD = 22;

  private final ServerTls tls;

  TlsGate(ServerTls tls) {
    this.tls = tls;
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    ByteBuf first = (ByteBuf) message;
    SocketChannel channel = (SocketChannel) context.channel();
    if (first.getByte(first.readerIndex()) != HANDSHAKE_RECORD) {
      first.release();
      TurnAway.with(
          S3Error.INVALID_REQUEST.reply("This port speaks TLS. Call it with https://.", ""),
          channel);
      return;
    }
    int piece = PagePieces.PIECE_BYTES;
    channel.config().setWriteBufferWaterMark(new WriteBufferWaterMark(piece / 2, piece));
    context.pipeline().addAfter(context.name(), null, new ChunkedWriteHandler());
    context.pipeline().replace(this, null, new SslHandler(tls.newEngine()));
    context.fireChannelRead(first);
  }
}
