package io.ringcache.ufs;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringcache.object.ByteRange;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class MemoryUfsTest extends UfsContract {
  private final MemoryUfs ufs = new MemoryUfs();

  @Override
  Ufs ufs() {
    return ufs;
  }

  @Override
  void put(String key, byte[] content) {
    ufs.put(key, content);
  }

  @Override
  void delete(String key) {
    ufs.delete(key);
  }

  @Test
  void countsWhatItSends() throws IOException {
    put("k", bytes(100));
    read(ufs, "k", new ByteRange(90, 200));
    assertThat(ufs.gets()).containsExactly(new MemoryUfs.Get("k", new ByteRange(90, 200)));
    assertThat(ufs.bytesSent()).isEqualTo(10);
    assertThat(ufs.openStreams()).isZero();
  }
}
