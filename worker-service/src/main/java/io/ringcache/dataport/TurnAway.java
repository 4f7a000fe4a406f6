package io.ringcache.dataport;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.SocketChannel;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.util.ReferenceCountUtil;
import io.ringcache.http.HeadWriter;
import io.ringcache.http.HeaderName;
import io.ringcache.s3.Reply;

/** Answers a connection that will not be served, in plain HTTP, without reading its request. */
final class TurnAway extends ChannelInboundHandlerAdapter {
  /** What arrives meanwhile is dropped, so that a reset does not hide the refusal. */
  private static final long LINGER_SECONDS = 1;

  private TurnAway() {}

  static void with(Reply refusal, SocketChannel channel) {
    HeadWriter head = new HeadWriter();
    head.text("HTTP/1.1 " + HttpResponseStatus.valueOf(refusal.status())).endLine();
    head.header(HeaderName.CONNECTION, "close");
    head.header(HeaderName.CONTENT_TYPE, refusal.contentType());
    head.header(HeaderName.CONTENT_LENGTH, refusal.body().length).endLine();
    channel.pipeline().addFirst(new TurnAway());
    channel
        .writeAndFlush(Unpooled.wrappedBuffer(head.takeBytes(), refusal.body()))
        .addListener(
            written -> {
              var unused = channel.shutdownOutput();
            });
    Runnable close =
        () -> {
          var unused = channel.close();
        };
    var unusedTask = channel.eventLoop().schedule(close, LINGER_SECONDS, SECONDS);
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    ReferenceCountUtil.release(message);
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    var unused = context.close();
  }
}
