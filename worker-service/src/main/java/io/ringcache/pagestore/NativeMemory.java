package io.ringcache.pagestore;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.TargetClass;
import java.nio.Buffer;
import java.nio.ByteBuffer;

/** The addresses of direct buffers, which only a native image can tell. */
public final class NativeMemory {
  public static final boolean AVAILABLE =
      System.getProperty("org.graalvm.nativeimage.imagecode") != null;

  private NativeMemory() {}

  /** Of its first byte, whatever its position. Keep the buffer reachable while this is in use. */
  public static long addressOf(ByteBuffer direct) {
    return ((BufferFields) (Object) direct).address;
  }

  @TargetClass(Buffer.class)
  private static final class BufferFields {
    @Alias long address;
  }
}
