using System;

namespace Packhouse.Play
{
    /// <summary>A list that is filled again on every tick. Once it has grown to fit, it allocates nothing.</summary>
    /// <remarks>Unlike a <c>List</c>, it is emptied without touching its items.</remarks>
    internal sealed class ReusedList<T>
    {
        private T[] _items;

        public ReusedList(int capacity = 8) => _items = new T[Math.Max(capacity, 1)];

        public int Count { get; private set; }

        public ReadOnlyItems<T> Items => First(Count);

        public T this[int index]
        {
            get => _items[index];
            set => _items[index] = value;
        }

        public ReadOnlyItems<T> First(int count) => new(_items, 0, count);

        /// <summary>Returns the items from an index to the present end. They stay readable if the list grows.</summary>
        public ReadOnlyItems<T> From(int first) => new(_items, first, Count - first);

        public void Clear() => Count = 0;

        /// <summary>Keeps only the first items.</summary>
        public void Truncate(int count) => Count = count;

        /// <summary>Makes room for more items than it has room for now, so that adding them will not allocate.</summary>
        public void Grow(int by) => Array.Resize(ref _items, _items.Length + by);

        public void Add(in T item)
        {
            if (Count == _items.Length)
            {
                Grow(Count);
            }

            _items[Count++] = item;
        }

        public Enumerator GetEnumerator() => new(_items, Count);

        public struct Enumerator
        {
            private readonly T[] _items;
            private readonly int _count;
            private int _index;

            public Enumerator(T[] items, int count)
            {
                _items = items;
                _count = count;
                _index = -1;
            }

            public T Current => _items[_index];

            public bool MoveNext() => ++_index < _count;
        }
    }
}
