package io.ringcache.client;

import io.ringcache.mount.Mount;
import io.ringcache.mount.MountedKey;
import io.ringcache.object.ListQuery;
import io.ringcache.object.Listing;
import io.ringcache.object.ReadException;
import io.ringcache.object.ReadException.Reason;
import io.ringcache.ufs.Utf8Order;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** Lists through any worker. Tokens are the same everywhere, so each page may take another way. */
record Listings(Connections connections, ClusterFollower cluster, Set<String> mountsWithUfsAccess) {
  private static final int PAGE_KEYS = 1000;

  /** Fetches the first page at once, and each other when it is reached. */
  Stream<Entry> of(MountedKey folder, String delimiter) throws IOException {
    String key = folder.key();
    String prefix = key.isEmpty() || key.endsWith("/") ? key : key + "/";
    Cursor cursor = new Cursor(folder.mount(), prefix, delimiter);
    cursor.turnPage("");
    return StreamSupport.stream(
        Spliterators.spliteratorUnknownSize(cursor, Spliterator.ORDERED), false);
  }

  private Listing fetch(Mount mount, ListQuery query) throws IOException {
    try {
      return connections.fetchFromAny(
          cluster.contacts(), Documents.listing(mount.name(), query), Documents::parseListing);
    } catch (ReadException e) {
      if (e.reason() == Reason.PEER_FAILED && mountsWithUfsAccess.contains(mount.name())) {
        return mount.ufs().list(query);
      }
      throw e;
    }
  }

  private final class Cursor implements Iterator<Entry> {
    private final Mount mount;
    private final String prefix;
    private final String delimiter;
    private Iterator<Entry> page = List.<Entry>of().iterator();
    private @Nullable String nextToken;

    Cursor(Mount mount, String prefix, String delimiter) {
      this.mount = mount;
      this.prefix = prefix;
      this.delimiter = delimiter;
    }

    void turnPage(String token) throws IOException {
      Listing listing = fetch(mount, new ListQuery(prefix, delimiter, "", token, PAGE_KEYS));
      List<Entry> entries = new ArrayList<>();
      for (Listing.Entry object : listing.objects()) {
        entries.add(
            new Entry(
                pathOf(object.key()), false, object.size(), object.etag(), object.lastModified()));
      }
      listing.prefixes().forEach(common -> entries.add(Entry.folder(pathOf(common))));
      entries.sort(Comparator.comparing(Entry::path, Utf8Order::compare));
      page = entries.iterator();
      nextToken = listing.nextToken();
    }

    private String pathOf(String key) {
      return new MountedKey(mount, key).path();
    }

    @Override
    public boolean hasNext() {
      try {
        while (!page.hasNext() && nextToken != null) {
          turnPage(nextToken);
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e.getMessage(), e);
      }
      return page.hasNext();
    }

    @Override
    public Entry next() {
      if (!hasNext()) {
        throw new NoSuchElementException();
      }
      return page.next();
    }
  }
}
