package io.ringcache.dataport;

import static io.ringcache.pagestore.NativeMemory.addressOf;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.TargetClass;
import io.netty.util.concurrent.FastThreadLocal;
import io.ringcache.pagestore.NativeMemory;
import java.io.FileDescriptor;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.channels.SocketChannel;
import org.graalvm.nativeimage.c.function.CFunction;

/**
 * Sends cached bytes through Linux's own calls, which a native image can make directly.
 *
 * <p>The JDK cannot hold a head back to share a packet with its body, and makes two more calls
 * before each sendfile. Errors are not looked at here: after a call that sends nothing, the caller
 * goes through the JDK, which meets the same condition and reports it.
 *
 * <p>A descriptor must not be closed during a call. So call this on the socket's event loop, with
 * the page held.
 */
final class SystemCalls {
  static final boolean AVAILABLE =
      NativeMemory.AVAILABLE && "Linux".equals(System.getProperty("os.name"));

  private static final int MSG_MORE = 0x8000;

  // The scratch holds two iovec structures or a file's offset, and then the head.
  private static final int HEAD_AT = 32;
  private static final int MAX_HEAD_BYTES = 4096;

  private static final FastThreadLocal<ByteBuffer> SCRATCH =
      new FastThreadLocal<>() {
        @Override
        protected ByteBuffer initialValue() {
          return ByteBuffer.allocateDirect(HEAD_AT + MAX_HEAD_BYTES).order(ByteOrder.nativeOrder());
        }
      };

  private SystemCalls() {}

  /** Sends a whole head and body by one copying write. Returns the bytes sent, or 0. */
  static int sendCopied(SocketChannel socket, byte[] head, ByteBuffer body) {
    if (head.length > MAX_HEAD_BYTES) {
      return 0;
    }
    ByteBuffer scratch = SCRATCH.get().put(HEAD_AT, head);
    long address = addressOf(scratch);
    scratch.putLong(0, address + HEAD_AT).putLong(8, head.length);
    scratch.putLong(16, addressOf(body)).putLong(24, body.remaining());
    return (int) Math.max(0, writev(descriptorOf(socket), address, 2));
  }

  /** Sends a whole head, to leave with the bytes that follow. Returns the bytes sent, or 0. */
  static int sendHead(SocketChannel socket, byte[] head) {
    if (head.length > MAX_HEAD_BYTES) {
      return 0;
    }
    long address = addressOf(SCRATCH.get().put(HEAD_AT, head)) + HEAD_AT;
    return (int) Math.max(0, send(descriptorOf(socket), address, head.length, MSG_MORE));
  }

  /** Returns the bytes sent, or 0. */
  static int sendFile(SocketChannel socket, FileChannel file, long position, int bytes) {
    if (!file.isOpen()) {
      return 0;
    }
    int from = ((DescriptorFields) (Object) ((FileFields) (Object) file).fd).fd;
    long offset = addressOf(SCRATCH.get().putLong(0, position));
    return (int) Math.max(0, sendfile(descriptorOf(socket), from, offset, bytes));
  }

  private static int descriptorOf(SocketChannel socket) {
    return ((SocketFields) (Object) socket).fdVal;
  }

  @CFunction
  private static native long writev(int socket, long vectors, int count);

  @CFunction
  private static native long send(int socket, long bytes, long length, int flags);

  @CFunction
  private static native long sendfile(int socket, int file, long offset, long length);

  @TargetClass(className = "sun.nio.ch.SocketChannelImpl")
  private static final class SocketFields {
    @Alias int fdVal;
  }

  @TargetClass(className = "sun.nio.ch.FileChannelImpl")
  private static final class FileFields {
    @SuppressWarnings("NullAway.Init") // It stands for the JDK's field.
    @Alias
    FileDescriptor fd;
  }

  @TargetClass(FileDescriptor.class)
  private static final class DescriptorFields {
    @Alias int fd;
  }
}
