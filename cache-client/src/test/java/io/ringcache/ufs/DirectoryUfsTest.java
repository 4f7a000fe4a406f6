package io.ringcache.ufs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.ringcache.object.ListQuery;
import io.ringcache.object.Listing;
import io.ringcache.object.ObjectInfo;
import io.ringcache.object.ReadException;
import io.ringcache.object.ReadException.Reason;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class DirectoryUfsTest extends UfsContract {
  private Path root;
  private Path outside;
  private DirectoryUfs ufs;

  @BeforeEach
  void mount(@TempDir Path temp) throws IOException {
    root = Files.createDirectory(temp.toRealPath().resolve("mount"));
    outside = Files.createDirectory(root.resolveSibling("mount-outside"));
    Files.writeString(outside.resolve("file"), "outside the mount");
    ufs = new DirectoryUfs(root);
  }

  @Override
  Ufs ufs() {
    return ufs;
  }

  @Override
  void put(String key, byte[] content) throws IOException {
    Files.createDirectories(root.resolve(key).getParent());
    Files.write(root.resolve(key), content);
  }

  @Override
  void delete(String key) throws IOException {
    Files.delete(root.resolve(key));
  }

  private void link(String key, String target) throws IOException {
    Files.createSymbolicLink(root.resolve(key), Path.of(target));
  }

  @Test
  void oddKeysNameNothing() throws IOException {
    put("a/b", bytes(1));
    for (String key :
        List.of(
            "../mount-outside/file",
            "a/../../mount-outside/file",
            outside + "/file",
            "a/../a/b",
            "./a/b",
            "a//b",
            "a/b/",
            "a/b\0",
            "x".repeat(300))) {
      assertFails(Reason.NOT_FOUND, () -> ufs.stat(key));
      assertFails(Reason.NOT_FOUND, () -> ufs.open(key, ALL, null));
      assertThat(listAll(ufs, key, "", "", 10)).isEmpty();
    }
  }

  @Test
  void onlyLinksThatStayInsideAreFollowed() throws IOException {
    put("real/file", "inside".getBytes(UTF_8));
    link("relative", "real/file");
    link("absolute", root + "/real");
    link("out", "../mount-outside");
    link("out-file", outside + "/file");
    link("dangling", "nowhere");
    link("loop", "loop");
    link("through-file", "real/file/below");
    assertThat(read(ufs, "relative", ALL)).asString(UTF_8).isEqualTo("inside");
    assertThat(read(ufs, "absolute/file", ALL)).asString(UTF_8).isEqualTo("inside");
    for (String key : List.of("out/file", "out-file", "dangling", "loop", "through-file")) {
      assertFails(Reason.NOT_FOUND, () -> ufs.stat(key));
    }
    assertThat(listAll(ufs, "", "", "", 1))
        .containsExactly("absolute/file", "real/file", "relative");
    assertThat(listAll(ufs, "out/", "", "", 1)).isEmpty();
    for (Listing.Entry entry : ufs.list(new ListQuery("", "", "", "", 10)).objects()) {
      assertThat(entry.etag()).isEqualTo(ufs.stat(entry.key()).etag());
    }
  }

  @Test
  void linkCyclesAreLeftOutOfListings() throws IOException {
    put("a/file", bytes(1));
    put("b/file", bytes(1));
    link("a/up", "..");
    link("a/self", ".");
    link("a/to-b", "../b");
    link("b/to-a", "../a");
    assertThat(listAll(ufs, "", "", "", 1))
        .containsExactly("a/file", "a/to-b/file", "b/file", "b/to-a/file");
    assertThat(listAll(ufs, "a/", "/", "", 10)).containsExactly("a/file", "a/to-b/");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aLinkSwappedInAfterTheCheckIsNotFollowed() throws IOException {
    put("folder/file", bytes(1));
    MountRoot checked = MountRoot.of(root);
    Path real = checked.resolve("folder/file");
    try (OpenFolder opened = checked.open(real.getParent())) {
      Files.move(root.resolve("folder"), root.resolve("moved"));
      link("folder", outside.toString());
      assertThatIOException().isThrownBy(() -> checked.open(real.getParent()));
      assertFails(Reason.CHANGED, () -> opened.stateOf(real.getFileName()));
    }
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void noReadLeavesTheMountWhileAFolderAndALinkTradePlaces() throws Exception {
    put("folder/file", "inside".getBytes(UTF_8));
    link("link", outside.toString());
    Thread.sleep(30);
    var swaps =
        new FutureTask<Void>(
            () -> {
              for (int i = 0; i < 4000; i++) {
                for (String name : List.of("folder", "link")) {
                  Files.move(root.resolve(name), root.resolve("swapped"), ATOMIC_MOVE);
                  LockSupport.parkNanos(20_000);
                  Files.move(root.resolve("swapped"), root.resolve(name), ATOMIC_MOVE);
                }
              }
              return null;
            });
    new Thread(swaps).start();
    while (!swaps.isDone()) {
      try {
        assertThat(ufs.stat("swapped/file").size()).isEqualTo(6);
        assertThat(read(ufs, "swapped/file", ALL)).asString(UTF_8).isEqualTo("inside");
      } catch (ReadException e) {
        assertThat(e.reason()).isIn(Reason.NOT_FOUND, Reason.CHANGED, Reason.UFS_FAILED);
      }
    }
    swaps.get();
  }

  @Test
  void aPipeIsNoObject() throws Exception {
    assertThat(new ProcessBuilder("mkfifo", root + "/pipe").start().waitFor()).isZero();
    assertFails(Reason.NOT_FOUND, () -> ufs.open("pipe", ALL, null));
    assertFails(Reason.NOT_FOUND, () -> ufs.open("pipe/below", ALL, null));
    assertThat(listAll(ufs, "", "", "", 10)).isEmpty();
  }

  @Test
  void aMissingRootIsAFailure() throws IOException {
    Files.delete(root);
    assertFails(Reason.UFS_FAILED, () -> ufs.stat("k"));
    assertFails(Reason.UFS_FAILED, () -> ufs.stat("../k"));
    assertFails(Reason.UFS_FAILED, () -> listAll(ufs, "", "", "", 10));
    Files.createFile(root);
    assertFails(Reason.UFS_FAILED, () -> ufs.open("k", ALL, null));
  }

  @Test
  void anUnreadableFolderIsDeniedAndNotEmpty() throws IOException {
    put("private/file", bytes(1));
    Files.setPosixFilePermissions(root.resolve("private"), Set.of());
    try {
      assumeFalse(Files.isReadable(root.resolve("private")), "the superuser reads everything");
      assertFails(Reason.DENIED, () -> ufs.stat("private/file"));
      assertFails(Reason.DENIED, () -> listAll(ufs, "", "", "", 10));
      assertThat(listAll(ufs, "", "/", "", 10)).containsExactly("private/");
    } finally {
      Files.setPosixFilePermissions(
          root.resolve("private"), PosixFilePermissions.fromString("rwx------"));
    }
  }

  @Test
  void everyRewriteIsANewVersionEvenWithItsTimeRestored() throws IOException {
    String previous = "";
    for (int i = 0; i < 20; i++) {
      put("k", new byte[] {(byte) i});
      Files.setLastModifiedTime(root.resolve("k"), FileTime.from(Instant.EPOCH));
      String etag = ufs.stat("k").etag();
      assertThat(etag).matches("[0-9a-f]{16}-1").isNotEqualTo(previous);
      previous = etag;
    }
  }

  @Test
  void aLinkTurnedToATwinIsANewVersion() throws IOException {
    put("v1", bytes(1));
    Files.createLink(root.resolve("v2"), root.resolve("v1"));
    link("latest", "v1");
    ObjectInfo first = ufs.stat("latest");
    delete("latest");
    link("latest", "v2");
    assertThat(ufs.stat("latest").isSameVersion(first)).isFalse();
  }

  @Test
  void aTruncationDuringAReadIsAChange() throws IOException {
    put("k", bytes(100));
    try (UfsStream stream = ufs.open("k", ALL, null)) {
      put("k", bytes(10));
      assertFails(Reason.CHANGED, () -> stream.readFully(ByteBuffer.allocate(100)));
    }
  }

  @Test
  void aFileIsCacheableTwoSecondsAfterItsLastChange() throws IOException {
    put("k", bytes(1));
    Instant changed = FileState.of(root.resolve("k")).changed();
    var early = new DirectoryUfs(root, InstantSource.fixed(changed.plusMillis(1999)));
    var late = new DirectoryUfs(root, InstantSource.fixed(changed.plusMillis(2000)));
    assertThat(early.stat("k").cacheable()).isFalse();
    assertThat(late.stat("k").cacheable()).isTrue();
  }

  @Test
  void foldersWithoutFilesAreNotListed() throws IOException {
    Files.createDirectories(root.resolve("empty/deeper"));
    put("full/deeper/file", bytes(1));
    assertThat(listAll(ufs, "", "/", "", 10)).containsExactly("full/");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aNameThatIsNotUtf8IsLeftOut() throws IOException {
    Files.createFile(Path.of(URI.create(root.toUri() + "latin-%E9")));
    put("\ufffd", bytes(1));
    put("😀", bytes(1));
    assertThat(listAll(ufs, "", "", "", 1)).containsExactly("\ufffd", "😀");
  }

  @Test
  void aLargeFolderIsReadOnceUntilItChanges() throws Exception {
    int files = Integer.getInteger("ringcache.test.files", 5000);
    for (int i = 0; i < files; i++) {
      Files.createFile(root.resolve("file-" + i));
    }
    Thread.sleep(Duration.ofMillis(1100));
    assertThat(listAll(ufs, "", "/", "", 100)).hasSize(files);
    assertThat(ufs.folderReads()).isEqualTo(1);
    put("added", bytes(1));
    assertThat(listAll(ufs, "a", "/", "", 100)).containsExactly("added");
  }
}
