package io.ringcache.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringcache.object.ByteRange;
import io.ringcache.object.ListQuery;
import io.ringcache.object.Listing;
import io.ringcache.object.ObjectInfo;
import io.ringcache.object.ReadException;
import io.ringcache.ufs.DirectoryUfs;
import io.ringcache.ufs.Ufs;
import io.ringcache.ufs.UfsStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PathListingTest {
  @TempDir Path root;

  /** Two keys to a page. It denies as a directory does, which the superuser never gets to see. */
  private record Guarded(Ufs real, String forbidden) implements Ufs {
    @Override
    public Listing list(ListQuery query) throws ReadException {
      Listing page =
          real.list(new ListQuery(query.prefix(), query.delimiter(), query.startAfter(), "", 2));
      if (query.prefix().startsWith(forbidden)
          || page.objects().stream().anyMatch(file -> file.key().startsWith(forbidden))) {
        throw new ReadException(ReadException.Reason.DENIED, "no permission");
      }
      return page;
    }

    @Override
    public ObjectInfo stat(String key) throws ReadException {
      return real.stat(key);
    }

    @Override
    public UfsStream open(String key, ByteRange range, ObjectInfo pin) throws ReadException {
      return real.open(key, range, pin);
    }

    @Override
    public void close() {
      real.close();
    }
  }

  @BeforeEach
  void write() throws IOException {
    for (String key :
        List.of(
            "a/1", "a/b/1", "a/b/secret/1", "a/b/secret/2", "a/b/z", "a/c/1", "a/z", "a2", "z")) {
      Files.createDirectories(root.resolve(key).getParent());
      Files.writeString(root.resolve(key), key);
    }
  }

  private List<String> list(String key, String forbidden) throws ReadException {
    PathListing listing = new PathListing(new Guarded(new DirectoryUfs(root), forbidden), key);
    List<String> found = new ArrayList<>();
    for (String after = ""; after != null; ) {
      switch (listing.after(after)) {
        case PathListing.Unreadable unreadable -> {
          found.add("!" + unreadable.folder());
          after = unreadable.folder();
        }
        case PathListing.Files page -> {
          page.files().forEach(file -> found.add(file.key()));
          after = page.more() ? page.last() : null;
        }
      }
    }
    return found;
  }

  @Test
  void aPathIsAFileOrAFolderAndNeverPartOfAName() throws ReadException {
    assertThat(list("a2", "none/")).containsExactly("a2");
    assertThat(list("a", "none/")).hasSize(7).doesNotContain("a2");
    assertThat(list("", "none/")).hasSize(9);
    assertThat(list("a/b/sec", "none/")).isEmpty();
  }

  @Test
  void aForbiddenFolderIsNamedOnceAndTheRestIsListed() throws ReadException {
    assertThat(list("", "a/b/secret/"))
        .containsExactly("a/1", "a/b/1", "!a/b/secret/", "a/b/z", "a/c/1", "a/z", "a2", "z");
    assertThat(list("a", "a/b/")).containsExactly("a/1", "!a/b/", "a/c/1", "a/z");
  }

  @Test
  void aPathThatIsForbiddenItselfFails() {
    assertThatThrownBy(() -> list("a/b", "a/b/")).hasMessage("no permission");
  }
}
