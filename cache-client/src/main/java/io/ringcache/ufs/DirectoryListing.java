package io.ringcache.ufs;

import io.ringcache.object.ListQuery;
import io.ringcache.object.Listing;
import io.ringcache.object.ReadException;
import io.ringcache.object.ReadException.Reason;
import io.ringcache.ufs.FileState.Kind;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads one page of a directory mount's listing, looking at little more than what it returns.
 *
 * <p>Keys sort differently from names: the folder {@code a} holds keys that start with {@code a/},
 * which come after the file {@code a.txt}. So the walk goes through each folder's sorted names, and
 * holds a subfolder back until its turn has come. A link to a folder that is being walked is left
 * out, which ends every cycle. As in S3, a prefix is listed only if there is an object below it.
 */
final class DirectoryListing {
  private static final Duration TIME_LIMIT = Duration.ofSeconds(60);

  /** A file or folder inside the mount, after links. A folder's key ends with a slash. */
  private record Node(String key, Path real, FileState state) {}

  private final MountRoot root;
  private final FolderCache folders;
  private final String prefix;
  private final ListingPage page;
  private final Set<Path> beingWalked = new HashSet<>();
  private final long startNanos = System.nanoTime();

  DirectoryListing(MountRoot root, FolderCache folders, ListQuery query) throws ReadException {
    this.root = root;
    this.folders = folders;
    this.prefix = query.prefix();
    this.page = new ListingPage(query);
  }

  Listing read() throws IOException {
    if (!page.isDone()) {
      walk("", root.path());
    }
    return page.toListing();
  }

  private void walk(String folderKey, Path real) throws IOException {
    String namePrefix = prefix.startsWith(folderKey) ? prefix.substring(folderKey.length()) : "";
    int slash = namePrefix.indexOf('/');
    beingWalked.add(real);
    try (OpenFolder folder = root.open(real)) {
      if (slash < 0) {
        walkNames(folder, folderKey, namePrefix);
      } else if (MountRoot.isName(namePrefix.substring(0, slash))) {
        Node only = inspect(folder, folderKey, namePrefix.substring(0, slash));
        if (only != null && only.state().kind() == Kind.FOLDER) {
          offerFolder(only);
        }
      }
    } catch (NoSuchFileException e) {
      // A subfolder that was deleted just now has no keys.
      if (folderKey.isEmpty()) {
        throw e;
      }
    } catch (AccessDeniedException e) {
      if (!isLostAndFound(folderKey)) {
        throw new ReadException(Reason.DENIED, "no permission to list '" + folderKey + "'", e);
      }
    } finally {
      beingWalked.remove(real);
    }
  }

  private void walkNames(OpenFolder folder, String folderKey, String namePrefix)
      throws IOException {
    SortedNames names = folders.namesOf(folder);
    String after =
        page.last().startsWith(folderKey) ? page.last().substring(folderKey.length()) : "";
    PriorityQueue<Node> heldBack =
        new PriorityQueue<>(Comparator.comparing(Node::key, Utf8Order::compare));

    // A folder whose name sorts before the start can still hold keys that come after it.
    for (int end = Math.max(1, namePrefix.length()); end < after.length(); end++) {
      if (after.charAt(end) <= '/' && after.startsWith(namePrefix)) {
        String name = after.substring(0, end);
        Node node = names.contains(name) ? inspect(folder, folderKey, name) : null;
        if (node != null && node.state().kind() == Kind.FOLDER) {
          heldBack.add(node);
        }
      }
    }

    int index = Math.max(names.firstFrom(after), names.firstFrom(namePrefix));
    int end = names.firstPast(namePrefix);
    while (index < end && !page.isDone()) {
      String name = names.get(index++);
      String key = folderKey + name;
      while (!heldBack.isEmpty() && Utf8Order.compare(heldBack.element().key(), key) < 0) {
        offerFolder(heldBack.remove());
      }
      String common = page.commonPrefix(key);
      if (common != null && !page.wants(common)) {
        index = Math.max(index, names.firstPast(common.substring(folderKey.length())));
        continue;
      }
      Node node = inspect(folder, folderKey, name);
      if (node != null && node.state().kind() == Kind.FOLDER) {
        heldBack.add(node);
      } else if (node != null && common != null) {
        page.addPrefix(common);
      } else if (node != null) {
        FileState state = node.state();
        String etag = state.etag(root.linkTarget(key, node.real()));
        page.addObject(new Listing.Entry(key, state.size(), etag, state.modified()));
      }
    }
    while (!heldBack.isEmpty()) {
      offerFolder(heldBack.remove());
    }
  }

  private void offerFolder(Node folder) throws IOException {
    if (page.isDone()) {
      return;
    }
    String common = page.commonPrefix(folder.key());
    if (common == null) {
      if (page.wants(folder.key()) || page.last().startsWith(folder.key())) {
        walk(folder.key(), folder.real());
      }
    } else if (page.wants(common) && holdsAnObject(folder)) {
      page.addPrefix(common);
    }
  }

  /** Stops at the first file, so it need not read or sort a large folder. */
  private boolean holdsAnObject(Node node) throws IOException {
    beingWalked.add(node.real());
    try (OpenFolder folder = root.open(node.real())) {
      for (Path entry : folder.entries()) {
        Node child = inspect(folder, node.key(), entry.getFileName().toString());
        if (child != null && (child.state().kind() == Kind.FILE || holdsAnObject(child))) {
          return true;
        }
      }
      return false;
    } catch (NoSuchFileException e) {
      return false;
    } catch (AccessDeniedException e) {
      // It is shown, and whoever lists it learns why it cannot be read.
      return !isLostAndFound(node.key());
    } finally {
      beingWalked.remove(node.real());
    }
  }

  /** The root of a disk has this folder, for the superuser alone. It must not fail a listing. */
  private static boolean isLostAndFound(String folderKey) {
    return folderKey.equals("lost+found/");
  }

  /** Null for what has gone, is no file or folder, lies outside the mount, or closes a cycle. */
  private @Nullable Node inspect(OpenFolder folder, String folderKey, String name)
      throws IOException {
    if (System.nanoTime() - startNanos > TIME_LIMIT.toNanos()) {
      throw new ReadException(
          Reason.UFS_FAILED,
          "one page of the listing took over " + TIME_LIMIT.toSeconds() + " s; narrow the prefix");
    }
    Path real = folder.path().resolve(name);
    FileState state;
    try {
      state = folder.stateOf(real.getFileName());
      if (state.kind() == Kind.LINK) {
        real = follow(real);
        if (real == null || beingWalked.contains(real)) {
          return null;
        }
        try (OpenFolder parent = root.open(Objects.requireNonNull(real.getParent()))) {
          state = parent.stateOf(real.getFileName());
        }
      }
    } catch (NoSuchFileException e) {
      return null;
    }
    return switch (state.kind()) {
      case FILE -> new Node(folderKey + name, real, state);
      case FOLDER ->
          beingWalked.contains(real) ? null : new Node(folderKey + name + "/", real, state);
      case LINK, OTHER -> null;
    };
  }

  private @Nullable Path follow(Path link) throws IOException {
    try {
      return root.follow(link);
    } catch (AccessDeniedException e) {
      // It cannot be shown to stay inside the mount.
      return null;
    }
  }
}
