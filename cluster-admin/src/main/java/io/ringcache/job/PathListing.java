package io.ringcache.job;

import io.ringcache.object.ListQuery;
import io.ringcache.object.Listing;
import io.ringcache.object.ObjectInfo;
import io.ringcache.object.ReadException;
import io.ringcache.object.ReadException.Reason;
import io.ringcache.ufs.Ufs;
import io.ringcache.ufs.Utf8Order;
import java.util.List;
import java.util.Optional;

/**
 * What a job's path stands for: the file of that name, then all below the folder of that name, in
 * the order of their keys. It keeps no state, so any coordinator can go on from any key.
 *
 * @param key has no slash at its end, and is empty for the whole mount
 */
public record PathListing(Ufs ufs, String key) {
  private static final int PAGE_KEYS = 1000;

  /** One step of a listing. */
  public sealed interface Page {}

  /** The list may be empty although more follows. The next page comes after {@code last}. */
  public record Files(List<Listing.Entry> files, String last, boolean more) implements Page {}

  /** A folder that cannot be listed. The next page comes after its key. */
  public record Unreadable(String folder, String cause) implements Page {}

  private static final Files END = new Files(List.of(), "", false);

  /** The page after a key; the first if that is empty. */
  public Page after(String after) throws ReadException {
    if (after.isEmpty() && !key.isEmpty()) {
      try {
        Optional<Listing.Entry> file = stat(key);
        if (file.isPresent()) {
          return new Files(List.of(file.get()), key, true);
        }
      } catch (ReadException e) {
        // S3 denies a key that does not exist to those who may list only certain prefixes.
        if (e.reason() != Reason.DENIED || END.equals(below(key + "/", after))) {
          throw e;
        }
      }
    }
    String folder = key.isEmpty() ? "" : key + "/";
    Page page = below(folder, after);
    if (page instanceof Unreadable(String denied, String cause) && denied.equals(folder)) {
      if (after.isEmpty()) {
        throw new ReadException(Reason.DENIED, cause);
      }
      // Whoever may read a file need not be allowed to list.
      return after.equals(key) ? END : page;
    }
    return page;
  }

  public boolean isEmpty() throws ReadException {
    Page page = after("");
    while (page instanceof Files files && files.files().isEmpty()) {
      if (!files.more()) {
        return true;
      }
      page = after(files.last());
    }
    return false;
  }

  /** A file's current version; empty if it does not exist. */
  public Optional<Listing.Entry> stat(String fileKey) throws ReadException {
    try {
      ObjectInfo info = ufs.stat(fileKey);
      return Optional.of(new Listing.Entry(fileKey, info.size(), info.etag(), info.lastModified()));
    } catch (ReadException e) {
      if (e.reason() == Reason.NOT_FOUND) {
        return Optional.empty();
      }
      throw e;
    }
  }

  private Page below(String folder, String after) throws ReadException {
    try {
      Listing listing = ufs.list(new ListQuery(folder, "", after, "", PAGE_KEYS));
      return pageOf(listing.objects(), listing.nextToken() != null);
    } catch (ReadException e) {
      if (e.reason() != Reason.DENIED) {
        throw e;
      }
      return oneLevelAtATime(folder, after);
    }
  }

  /** One forbidden subfolder fails a whole page, so this finds it and goes round it. */
  private Page oneLevelAtATime(String folder, String after) throws ReadException {
    int slash = after.startsWith(folder) ? after.indexOf('/', folder.length()) : -1;
    Page page = slash < 0 ? END : below(after.substring(0, slash + 1), after);
    String position = after;
    while (END.equals(page)) {
      Listing level;
      try {
        level = ufs.list(new ListQuery(folder, "/", position, "", PAGE_KEYS));
      } catch (ReadException e) {
        if (e.reason() != Reason.DENIED) {
          throw e;
        }
        return folder.equals(after) && !folder.isEmpty()
            ? END
            : unreadableUnlessBegun(folder, after, e);
      }
      String subfolder = level.prefixes().isEmpty() ? null : level.prefixes().getFirst();
      List<Listing.Entry> files =
          level.objects().stream()
              .filter(file -> subfolder == null || Utf8Order.compare(file.key(), subfolder) < 0)
              .toList();
      if (subfolder == null || !files.isEmpty()) {
        return pageOf(files, true);
      }
      page = below(subfolder, position);
      position = subfolder;
    }
    // A subfolder's last page is not the last of this folder.
    return page instanceof Files files ? new Files(files.files(), files.last(), true) : page;
  }

  /** A listing cannot step back to name a folder that it is already inside. */
  private static Page unreadableUnlessBegun(String folder, String after, ReadException denial)
      throws ReadException {
    if (Utf8Order.compare(after, folder) > 0) {
      throw denial;
    }
    return new Unreadable(folder, String.valueOf(denial.getMessage()));
  }

  /** Leaves out the empty objects with which S3's tools mark folders. */
  private static Files pageOf(List<Listing.Entry> objects, boolean more) {
    if (objects.isEmpty()) {
      return END;
    }
    return new Files(
        objects.stream().filter(file -> file.size() > 0 || !file.key().endsWith("/")).toList(),
        objects.getLast().key(),
        more);
  }
}
